package dev.sluice.gateway.dialect;

import static java.util.Objects.requireNonNull;

import dev.sluice.client.ServerException;

/** An error for a sender, worded as ClickHouse words its own, since clients parse that. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private static final int UNAVAILABLE = 503;
    private static final int INCORRECT_DATA = 117;
    private static final int NETWORK_ERROR = 210;
    private static final int LIMIT_EXCEEDED = 290;

    private final int status;
    private final int code;
    private final String name;

    public Refusal(int status, int code, String reason) {
        this(status, new ServerException(code, reason, ""));
    }

    public Refusal(int status, ServerException cause) {
        super(
                requireNonNull(cause.getMessage()).replaceFirst("\\.?\\s*\\(code \\d+, \\w+\\)$", ""),
                null,
                false,
                false);
        this.status = status;
        code = cause.code();
        name = cause.name();
    }

    public static Refusal badData(String reason) {
        return new Refusal(400, INCORRECT_DATA, reason);
    }

    public static Refusal tooLarge(String reason) {
        return new Refusal(413, LIMIT_EXCEEDED, reason);
    }

    /** Nothing was taken, and the sender should try again. It is 503, because senders discard their data on most 4xx. */
    public static Refusal unavailable(String reason) {
        return new Refusal(UNAVAILABLE, NETWORK_ERROR, reason);
    }

    public int status() {
        return status;
    }

    public boolean isTemporary() {
        return status == UNAVAILABLE;
    }

    public int code() {
        return code;
    }

    /** The body of the answer. */
    public String text() {
        return "Code: " + code + ". DB::Exception: " + getMessage() + ". (" + name + ")\n";
    }
}
