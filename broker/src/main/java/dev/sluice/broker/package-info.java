/** A real Kafka broker for the tests and benchmarks. It is no part of the product. Start at {@link dev.sluice.broker.Broker}. */
@NullMarked
package dev.sluice.broker;

import org.jspecify.annotations.NullMarked;
