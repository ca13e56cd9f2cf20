package dev.sluice.pipeline.decode;

import dev.sluice.pipeline.source.Envelope;
import dev.sluice.pipeline.source.Message;
import java.util.Arrays;
import java.util.List;

/** A message as a broker gives it, from partition 3 of {@code bets}. Its bytes lie amid others in their array. */
@SuppressWarnings("ArrayRecordComponent")
public record TestRecord(long offset, long timestamp, byte[] key, List<Header> headers, byte[] value)
        implements Message, Envelope {
    private static final int MARGIN = 11;

    @Override
    public String partition() {
        return "bets-3";
    }

    @Override
    public byte[] array() {
        var array = new byte[value.length + 2 * MARGIN];
        Arrays.fill(array, (byte) '2');
        System.arraycopy(value, 0, array, MARGIN, value.length);
        return array;
    }

    @Override
    public int start() {
        return MARGIN;
    }

    @Override
    public int length() {
        return value.length;
    }

    @Override
    public Envelope envelope() {
        return this;
    }

    @Override
    public String topic() {
        return "bets";
    }

    @Override
    public int partitionNumber() {
        return 3;
    }
}
