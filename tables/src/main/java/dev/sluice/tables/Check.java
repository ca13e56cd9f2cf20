package dev.sluice.tables;

import dev.sluice.tables.Finding.Severity;
import java.util.List;
import java.util.Locale;

/** What the doctor looks at. */
public enum Check {
    RETRY(true),
    WINDOW(true),
    SHARDING_KEY(false),
    PARTITION_CLOCK(false),
    FSYNC(true),
    QUORUM(false),
    PARTS(true),
    PARTITIONS(false),
    TINY_INSERTS(false),
    ASYNC_WAIT(false),
    ASYNC_FAILURES(false),
    BUFFER(false),
    MUTATIONS(true),
    STATE_FOLDER(false),
    SQL(false),
    COMPARE(false);

    private final boolean runnable;

    Check(boolean runnable) {
        this.runnable = runnable;
    }

    /** Whether its fixes can be run as they are, while writers go on. The others need their owner. */
    public boolean hasRunnableFixes() {
        return runnable;
    }

    /** A finding of this check, so far without a fix. */
    public Finding found(Severity severity, Object subject, String problem) {
        return new Finding(this, severity, subject.toString(), problem, List.of(), "");
    }

    /** In lower case, with dashes. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
