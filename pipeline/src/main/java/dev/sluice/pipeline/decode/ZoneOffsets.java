package dev.sluice.pipeline.decode;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;

/** A zone's offset at wall-clock times. It remembers the stretch between two clock changes that it was last asked about. */
final class ZoneOffsets {
    private final ZoneId zone;
    private long from;
    private long to;
    private int offsetSeconds;

    ZoneOffsets(ZoneId zone) {
        this.zone = zone;
    }

    /** In the hour that comes twice, this is the first time's offset, as in ClickHouse. */
    int at(long localSecond) {
        if (localSecond < from || localSecond >= to) find(localSecond);
        return offsetSeconds;
    }

    private void find(long localSecond) {
        ZoneRules rules = zone.getRules();
        List<ZoneOffset> offsets = rules.getValidOffsets(LocalDateTime.ofEpochSecond(localSecond, 0, ZoneOffset.UTC));
        if (offsets.isEmpty()) throw new IllegalArgumentException("the clocks of " + zone + " skip this time");
        offsetSeconds = offsets.getFirst().getTotalSeconds();
        Instant instant = Instant.ofEpochSecond(localSecond - offsetSeconds);
        ZoneOffsetTransition before = rules.previousTransition(instant.plusSeconds(1));
        ZoneOffsetTransition after = rules.nextTransition(instant);
        from = before == null
                ? Long.MIN_VALUE
                : before.toEpochSecond()
                        + Math.max(offsetSeconds, before.getOffsetBefore().getTotalSeconds());
        to = after == null ? Long.MAX_VALUE : after.toEpochSecond() + offsetSeconds;
    }
}
