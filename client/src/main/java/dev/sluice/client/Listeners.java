package dev.sluice.client;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Who hears of a statement while it runs. What nobody listens to is not decoded. */
record Listeners(
        @Nullable Consumer<? super Summary> progress,
        @Nullable Consumer<? super ServerLog> logs,
        @Nullable Consumer<? super ProfileEvent> profileEvents) {
    static final Listeners NONE = new Listeners(null, null, null);
}
