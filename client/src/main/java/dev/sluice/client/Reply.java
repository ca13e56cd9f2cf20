package dev.sluice.client;

import dev.sluice.client.column.Block;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a statement's reply has said so far, apart from its rows. */
final class Reply {
    /** A packet that belongs here. */
    sealed interface Note extends PacketReader.Packet {}

    /** The work since the last such packet. */
    record Progress(Summary more) implements Note {}

    record TableColumns(String description) implements Note {}

    record Totals(Block block) implements Note {}

    record Extremes(Block block) implements Note {}

    record Logs(List<ServerLog> lines) implements Note {}

    record ProfileEvents(List<ProfileEvent> events) implements Note {}

    private final long startNanos = System.nanoTime();
    private Listeners listeners;
    private Summary summary = Summary.NONE;
    private @Nullable Block totals;
    private @Nullable Block extremes;
    private String tableColumns = "";
    private long sentRows;
    private long sentBytes;

    Reply(Listeners listeners) {
        this.listeners = listeners;
    }

    void take(Note note) {
        try {
            dispatch(note);
        } catch (ClickHouseException e) {
            // It is about another statement. Taken for this one's, it could say that this one was never sent.
            throw new IllegalStateException("a listener failed: " + e.getMessage(), e);
        }
    }

    private void dispatch(Note note) {
        switch (note) {
            case Progress progress -> {
                summary = summary.plus(progress.more());
                if (listeners.progress() != null) listeners.progress().accept(summary);
            }
            case TableColumns packet -> tableColumns = packet.description();
            case Totals packet -> totals = packet.block();
            case Extremes packet -> extremes = packet.block();
            case Logs logs -> {
                if (listeners.logs() != null) logs.lines().forEach(listeners.logs());
            }
            case ProfileEvents packet -> {
                if (listeners.profileEvents() != null) packet.events().forEach(listeners.profileEvents());
            }
        }
    }

    void countSent(Block block) {
        sentRows += block.rows();
        sentBytes += block.byteSize();
    }

    /** The server reports no progress for rows that come as blocks, so the client's own count stands in. */
    void end() {
        if (sentRows == 0 || summary.writtenRows() > 0) return;
        Duration unreported = Duration.ofNanos(System.nanoTime() - startNanos).minus(summary.elapsed());
        summary = summary.plus(new Summary(0, 0, sentRows, sentBytes, 0, OptionalLong.empty(), unreported));
    }

    /** Tells the listeners nothing more. */
    void mute() {
        listeners = Listeners.NONE;
    }

    Listeners listeners() {
        return listeners;
    }

    String tableColumns() {
        return tableColumns;
    }

    Summary summary() {
        return summary;
    }

    @Nullable
    Block totals() {
        return totals;
    }

    @Nullable
    Block extremes() {
        return extremes;
    }
}
