package dev.sluice.pipeline;

import dev.sluice.pipeline.source.Message;
import java.util.Arrays;

/**
 * A message that goes to the dead letters.
 *
 * @param unsure whether it may be in the table too
 */
@SuppressWarnings("ArrayRecordComponent") // Verdicts are never compared.
record Verdict(Place place, String position, byte[] message, String reason, boolean unsure) {
    private static final int MAX_REASON_LENGTH = 1000;

    static Verdict rejected(Message message, String reason) {
        byte[] kept = Arrays.copyOfRange(
                message.array(), message.start(), message.start() + Math.min(message.length(), Message.MAX_KEPT_BYTES));
        String shortened =
                reason.length() > MAX_REASON_LENGTH ? reason.substring(0, MAX_REASON_LENGTH) + "..." : reason;
        var verdict = new Verdict(Place.of(message), message.position(), kept, shortened, false);
        return message.isInDoubt() ? verdict.inDoubt() : verdict;
    }

    Verdict inDoubt() {
        return unsure ? this : new Verdict(place, position, message, "unsure: " + reason, true);
    }

    long footprint() {
        return 200L + message.length + position.length() + reason.length();
    }
}
