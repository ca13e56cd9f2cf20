package dev.sluice.client;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Opens a connection to whichever server answers. */
final class Hosts {
    private final List<Host> hosts;
    private final Failover failover;
    private final AtomicInteger turn = new AtomicInteger();

    Hosts(ClientOptions options) {
        hosts = options.endpoints().stream()
                .map(endpoint -> new Host(endpoint, options))
                .toList();
        failover = options.failover();
    }

    Connection open(Cancellation cancellation) {
        List<Host> order = inOrder();
        List<ConnectionException> failures = new ArrayList<>();
        for (int i = 0; i < order.size(); i++) {
            Host host = order.get(i);
            if (i < hosts.size() && !host.claimTurn()) {
                order.add(host); // It rests, so it comes last.
                continue;
            }
            try {
                return host.open(cancellation);
            } catch (ConnectionException e) {
                cancellation.check();
                failures.add(e);
            }
        }
        String message = failures.stream().map(Throwable::getMessage).collect(joining("; "));
        throw new ConnectionException(message, failures.getLast().kind(), false, failures.getLast());
    }

    private List<Host> inOrder() {
        List<Host> order = new ArrayList<>(hosts);
        switch (failover) {
            case IN_ORDER -> {}
            case ROUND_ROBIN -> Collections.rotate(order, -turn.getAndIncrement());
            case RANDOM -> Collections.shuffle(order, ThreadLocalRandom.current());
        }
        return order;
    }

    List<String> tripped() {
        return hosts.stream().filter(Host::isTripped).map(Host::toString).toList();
    }
}
