package dev.sluice.app.load;

import dev.sluice.pipeline.source.Message;
import dev.sluice.pipeline.source.RefusedException;
import java.util.Optional;
import java.util.function.Function;

/** Refuses an input that begins with nothing but bad messages. It is the wrong file or the wrong table, not a few faults. */
final class OpeningCheck {
    private static final int MESSAGES = 1000;

    private final String input;
    private final Function<Message, Optional<String>> dryRun;
    private int bad;
    private String firstReason = "";
    private boolean passed;

    OpeningCheck(String input, Function<Message, Optional<String>> dryRun) {
        this.input = input;
        this.dryRun = dryRun;
    }

    /** Looks at the next message, and says whether the question is still open. */
    boolean isStillOpen(Message message) {
        if (passed) return false;
        Optional<String> reason = dryRun.apply(message);
        passed = reason.isEmpty();
        if (passed) return false;
        if (bad++ == 0)
            firstReason = looksLikeCsv(message)
                    ? "it looks like CSV or TSV, not JSON Lines"
                    : message.position() + ": " + reason.get();
        if (bad == MESSAGES) end();
        return true;
    }

    /** Says that there are no more messages to look at. */
    void end() {
        if (passed || bad == 0) return;
        String which = bad == MESSAGES ? "none of its first 1,000 messages" : "none of its messages";
        throw new RefusedException("refused " + input + ", because " + which + " can be stored: " + firstReason);
    }

    private static boolean looksLikeCsv(Message message) {
        return message.length() < 100_000 && message.text().matches("[^{\\[<][^{,;\\t]*+[,;\\t][^{]*+");
    }
}
