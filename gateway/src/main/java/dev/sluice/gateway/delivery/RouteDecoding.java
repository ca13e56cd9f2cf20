package dev.sluice.gateway.delivery;

import static java.util.Objects.requireNonNull;

import dev.sluice.pipeline.decode.BadMessageException;
import dev.sluice.pipeline.decode.Decoding;
import dev.sluice.pipeline.decode.Rows;
import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.tables.Table;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Makes dead letters of requests that the table no longer fits, as when one of their columns was dropped.
 *
 * @param watch hears of each request before it is decoded
 */
record RouteDecoding(Route route, Decoding decoding, Function<Rows, Consumer<Message>> watch) implements Decoding {
    @Override
    public Decoder into(Rows rows) {
        Consumer<Message> before = watch.apply(rows);
        Decoder decoder = orRefusing(rows);
        return new Decoder() {
            @Override
            public void decode(Message message) {
                before.accept(message);
                decoder.decode(message);
            }

            @Override
            public Map<String, Long> takeUnknownFields() {
                return decoder.takeUnknownFields();
            }
        };
    }

    private Decoder orRefusing(Rows rows) {
        try {
            route.assumed().check(route, rows.table());
            return decoding.into(rows);
        } catch (RefusedException e) {
            return message -> {
                throw new BadMessageException(requireNonNull(e.getMessage()));
            };
        }
    }

    @Override
    public String fingerprint() {
        return decoding.fingerprint();
    }

    @Override
    public String fingerprint(Table table) {
        return decoding.fingerprint(table);
    }
}
