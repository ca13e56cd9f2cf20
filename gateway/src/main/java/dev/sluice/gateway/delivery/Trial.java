package dev.sluice.gateway.delivery;

import dev.sluice.gateway.dialect.InsertRequest;
import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Decodes a request as its pipeline will, and throws the rows away. Any thread may use it. */
final class Trial {
    private static final int MAX_KEPT_BYTES = 16 << 10;

    private record Bench(Rows rows, Decoding.Decoder decoder) {}

    private record Data(InsertRequest request) implements Message {
        @Override
        public String partition() {
            return "";
        }

        @Override
        public long offset() {
            return 0;
        }

        @Override
        public byte[] array() {
            return request.body();
        }

        @Override
        public int start() {
            return request.start();
        }

        @Override
        public int length() {
            return request.length();
        }
    }

    private final Table table;
    private final Decoding decoding;
    private final AtomicReference<@Nullable Bench> spare = new AtomicReference<>();

    /** @throws RefusedException if the decoding does not fit the table */
    Trial(Table table, Decoding decoding) {
        this.table = table;
        this.decoding = decoding;
        spare.set(newBench());
    }

    private Bench newBench() {
        var rows = new Rows(table);
        return new Bench(rows, decoding.into(rows));
    }

    /** @throws BadMessageException if the request would be a dead letter */
    int countRows(InsertRequest request) {
        Bench bench = spare.getAndSet(null);
        if (bench == null) bench = newBench();
        bench.decoder.decode(new Data(request));
        int count = bench.rows.size();
        if (request.length() + bench.rows.byteSize() <= MAX_KEPT_BYTES) {
            bench.rows.truncate(0);
            spare.set(bench);
        }
        return count;
    }
}
