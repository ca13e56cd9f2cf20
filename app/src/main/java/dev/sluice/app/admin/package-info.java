/**
 * Shows a running service to people and monitors: the status page, its JSON, Prometheus metrics and the probes. It changes
 * nothing, and no answer waits for ClickHouse or Kafka. Start at {@link dev.sluice.app.admin.Admin}.
 */
@org.jspecify.annotations.NullMarked
package dev.sluice.app.admin;
