package dev.sluice.kafka;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/** What a poll gave for a partition. */
sealed interface Fetched {
    /** Records, and the offset after them. It is higher than they suggest if markers or aborted records follow. */
    record Records(TopicPartition partition, List<ConsumerRecord<ByteBuffer, ByteBuffer>> records, long next)
            implements Fetched {
        /** What the objects around one record's bytes take. */
        private static final int OVERHEAD = 250;

        static List<Records> of(ConsumerRecords<ByteBuffer, ByteBuffer> polled) {
            List<Records> all = new ArrayList<>();
            polled.nextOffsets()
                    .forEach((partition, next) ->
                            all.add(new Records(partition, polled.records(partition), next.offset())));
            return all;
        }

        long footprint() {
            long bytes = OVERHEAD;
            for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
                bytes += OVERHEAD + record.serializedKeySize() + record.serializedValueSize();
                for (var header : record.headers())
                    bytes += OVERHEAD + (header.value() == null ? 0 : header.value().length);
            }
            return bytes;
        }
    }

    /** The broker does not have these offsets. */
    record OutOfRange(Map<TopicPartition, Long> offsets) implements Fetched {}
}
