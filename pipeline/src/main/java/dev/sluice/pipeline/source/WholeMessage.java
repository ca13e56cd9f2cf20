package dev.sluice.pipeline.source;

@SuppressWarnings("ArrayRecordComponent") // Messages are never compared.
record WholeMessage(String partition, long offset, byte[] array) implements Message {
    @Override
    public int start() {
        return 0;
    }

    @Override
    public int length() {
        return array.length;
    }
}
