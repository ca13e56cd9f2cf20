/** Times {@code sluice load} beside posting the same file, and its decoders on their own. */
@org.jspecify.annotations.NullMarked
package dev.sluice.bench.load;
