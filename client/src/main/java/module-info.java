/** A client for ClickHouse's native protocol. Start at {@link dev.sluice.client.ClickHouse}. */
@SuppressWarnings("module") // The modules that are named below are built after this one.
module dev.sluice.client {
    requires com.github.luben.zstd_jni;
    requires org.lz4.java;
    requires static io.opentelemetry.api;
    requires static io.opentelemetry.context;
    requires static transitive org.jspecify;

    exports dev.sluice.client;
    exports dev.sluice.client.column;
    exports dev.sluice.client.sql;
    exports dev.sluice.client.mapping to
            dev.sluice.pipeline;
    exports dev.sluice.client.proof to
            dev.sluice.pipeline,
            dev.sluice.tables;
    exports dev.sluice.client.wire to
            dev.sluice.gateway,
            dev.sluice.pipeline;
}
