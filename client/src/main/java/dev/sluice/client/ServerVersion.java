package dev.sluice.client;

/** The version that a server gives in its Hello. */
record ServerVersion(long major, long minor) {
    /** Whether it has the setting {@code send_profile_events}. */
    boolean canOmitProfileEvents() {
        return major > 25 || (major == 25 && minor >= 11);
    }

    @Override
    public String toString() {
        return major + "." + minor;
    }
}
