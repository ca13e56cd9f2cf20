package dev.sluice.gateway.delivery;

import dev.sluice.client.ClickHouse;
import dev.sluice.client.ClientBuilder;
import dev.sluice.client.ConnectionException;
import dev.sluice.gateway.dialect.Login;
import dev.sluice.pipeline.state.SealedSenders;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The users whom ClickHouse has let in, each with its newest password. They outlast a restart, as their requests do. */
final class Senders implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Inserts.class);

    private final SealedSenders store;
    private final Seal seal;
    private final Supplier<ClientBuilder> server;
    private final Map<String, Sender> known = new HashMap<>();
    private final Map<String, ClickHouse> clients = new HashMap<>();

    Senders(SealedSenders store, Seal seal, Supplier<ClientBuilder> server) throws IOException {
        this.store = store;
        this.seal = seal;
        this.server = server;
        store.read()
                .forEach((user, bytes) -> seal.open(user, bytes)
                        .ifPresentOrElse(
                                text -> known.put(user, Sender.parse(text)),
                                () -> LOG.warn(
                                        "the gateway's key has changed, so {} is unknown until it sends again", user)));
    }

    /** The sender, if this is its password and ClickHouse has not refused that since. */
    synchronized Optional<Sender> find(Login login) {
        return Optional.ofNullable(known.get(login.user()))
                .filter(sender -> sender.hasPassword(login.password()) && !sender.revoked());
    }

    /** Returns once it is synced. */
    synchronized void remember(String user, Sender sender) throws IOException {
        if (sender.equals(known.get(user))) return;
        store.write(user, seal.close(user, sender.text()));
        Sender before = known.put(user, sender);
        if (before != null && !before.hasPassword(sender.password()))
            Optional.ofNullable(clients.remove(user)).ifPresent(ClickHouse::close);
    }

    /** An outage must not let a refused password in again. Queued requests keep it, in case it is restored. */
    synchronized void revoke(Login login) throws IOException {
        Sender sender = find(login).orElse(null);
        if (sender == null) return;
        remember(
                login.user(),
                new Sender(sender.password(), sender.database(), sender.settings(), sender.evaluates(), true));
    }

    /** A client that has the user's rights. */
    synchronized ClickHouse client(String user) {
        Sender sender = known.get(user);
        if (sender == null)
            throw new ConnectionException("the password of " + user + " is unknown until it sends again", false, null);
        return clients.computeIfAbsent(
                user,
                name -> server.get()
                        .anotherUser(name, sender.password())
                        .poolSize(Lanes.MAX_OPEN)
                        .build());
    }

    @Override
    public synchronized void close() {
        clients.values().forEach(ClickHouse::close);
    }
}
