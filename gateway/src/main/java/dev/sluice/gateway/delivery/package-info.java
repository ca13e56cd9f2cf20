/**
 * Takes the gateway's inserts to their tables. Start at {@link dev.sluice.gateway.delivery.Inserts}.
 *
 * <p>A request's shape is checked against ClickHouse and becomes a {@code Route}. Each route has a {@code Lane}: a queue of its
 * own, whose messages are the requests' data, and a pipeline that delivers it.
 */
@org.jspecify.annotations.NullMarked
package dev.sluice.gateway.delivery;
