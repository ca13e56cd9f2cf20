package dev.sluice.tables.rollup;

/**
 * How one partition of a rollup compared with its source.
 *
 * @param partition the id of the source's partition, as in {@code _partition_id}
 * @param sourceRows how many rows the source had
 * @param countedRows how many the rollup had counted
 * @param wrongGroups how many groups differed
 */
public record PartitionCheck(String partition, Outcome outcome, long sourceRows, long countedRows, long wrongGroups) {
    /** What the comparison showed, and what was done about it. */
    public enum Outcome {
        EQUAL,
        /** It differed, and is equal now. The numbers are from before. */
        REBUILT,
        DIFFERS,
        /**
         * It differs, and has counted rows that the source does not have. They may have expired there, and a rebuild
         * would then lose them for good.
         */
        HOLDS_MORE,
        /** Other writers did not pause, so nothing was proved and nothing is known to be mended. */
        BUSY
    }

    public boolean isRight() {
        return outcome == Outcome.EQUAL || outcome == Outcome.REBUILT;
    }

    PartitionCheck as(Outcome other) {
        return new PartitionCheck(partition, other, sourceRows, countedRows, wrongGroups);
    }

    /** A sentence for people, without the full stop. */
    @Override
    public String toString() {
        String difference = "%d of its groups differed; the source had %d rows, and the rollup counted %d"
                .formatted(wrongGroups, sourceRows, countedRows);
        return "partition " + partition
                + switch (outcome) {
                    case EQUAL -> " equals its source";
                    case REBUILT -> " is rebuilt" + (wrongGroups == 0 ? "" : ": " + difference);
                    case DIFFERS -> " is wrong: " + difference;
                    case HOLDS_MORE ->
                        " holds more than its source: " + difference
                                + ". Unless rows have expired from the source, rebuild it by name";
                    case BUSY -> " is not proved right: other writers than Sluice kept inserting into it";
                };
    }
}
