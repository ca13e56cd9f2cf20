package dev.sluice.tables.tiers;

import java.util.Locale;

/** Where parts go once they are no longer hot. */
public enum Tier {
    WARM,
    COLD;

    /** Its name in a storage policy. */
    String volume() {
        return name().toLowerCase(Locale.ROOT);
    }
}
