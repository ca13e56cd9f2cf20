package dev.sluice.broker;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import kafka.Kafka;
import kafka.tools.StorageTool;

/** The child's main class: formats the storage once, serves, and ends when its parent does. */
final class BrokerMain {
    private BrokerMain() {}

    public static void main(String[] arguments) {
        Thread.ofPlatform().daemon().start(BrokerMain::haltWithParent);
        String[] format = {"format", "--ignore-formatted", "-t", arguments[1], "-c", arguments[0]};
        StorageTool.execute(format, System.out);
        Kafka.main(new String[] {arguments[0]});
    }

    private static void haltWithParent() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
