package dev.sluice.pipeline.decode;

import dev.sluice.pipeline.source.Message;

/** An application's function from a message to the record that becomes its row. */
@FunctionalInterface
public interface RecordMapper<T extends Record> {
    T map(Message message) throws Exception;
}
