/** Times the gateway beside nginx, with wrk. */
@org.jspecify.annotations.NullMarked
package dev.sluice.bench.gateway;
