package dev.sluice.gateway.delivery;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.gateway.dialect.InsertRequest;
import dev.sluice.gateway.dialect.Login;
import dev.sluice.gateway.dialect.NotQueueableException;
import dev.sluice.gateway.dialect.Refusal;
import dev.sluice.gateway.dialect.RequestHead;
import dev.sluice.pipeline.format.Format;
import dev.sluice.pipeline.source.Message;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A batch that clickhouse-bulk could not deliver: a line of parameters, a statement with its data, and perhaps an answer. */
public record Dump(Path file) {
    private static final Pattern NAME = Pattern.compile("dump(\\d{14})(\\d?)-(\\d+).*");
    private static final Pattern STATEMENT_FIRST = Pattern.compile("(?i)\\s*insert\\s");
    private static final String ANSWER = "\n### RESPONSE ###\n";
    private static final Duration FOR_EVER = Duration.ofDays(365_000);

    /** The dumps in a folder, oldest first. */
    public static List<Dump> in(Path dir) throws IOException {
        try (Stream<Path> files = Files.list(dir)) {
            return files.filter(file -> file.toString().endsWith(".dmp"))
                    .map(Dump::new)
                    .sorted(Comparator.comparing((Dump dump) -> dump.part(1))
                            .thenComparing(dump -> new BigInteger("0" + dump.part(3)))
                            .thenComparing(Dump::name))
                    .toList();
        }
    }

    public String name() {
        return file.getFileName().toString();
    }

    private String part(int group) {
        Matcher parts = NAME.matcher(name());
        return parts.matches() ? parts.group(group) : "";
    }

    /**
     * Queues it, unless that was ever done before. The answer fails as {@link Inserts#failure} says.
     *
     * @param anonymous stands in if the dump has no credentials
     */
    public CompletableFuture<Inserts.Accepted> submit(Inserts inserts, Login anonymous) throws IOException {
        try {
            return inserts.submit(read(anonymous), FOR_EVER, Runnable::run, true);
        } catch (Refusal | NotQueueableException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private InsertRequest read(Login anonymous) throws IOException {
        if (Files.size(file) > Message.MAX_BYTES) throw Refusal.tooLarge("it is over 16 MiB; split its rows");
        byte[] bytes = Files.readAllBytes(file);
        String text = new String(bytes, ISO_8859_1);
        int start = STATEMENT_FIRST.matcher(text).lookingAt() ? 0 : text.indexOf('\n') + 1;
        // Only a dump that the server refused, of class 2, has its answer. The data may hold the same words.
        int answer = part(2).equals("1") ? -1 : text.lastIndexOf(ANSWER);
        int end = answer < start ? bytes.length : answer;
        var raw = new RequestHead.Raw(text.substring(0, start).strip(), null, null, null, null, null);
        InsertRequest request = new RequestHead(raw, anonymous)
                .with(Arrays.copyOfRange(bytes, start, end))
                .orElseThrow(() -> Refusal.badData("it holds no INSERT with data"));
        String data = withoutSeams(request.shape().format(), text.substring(start + request.start(), end));
        checkHeader(request.shape().format(), data);
        // The hash leaves out the parameters, since they may hold a password.
        String token = name() + " " + UUID.nameUUIDFromBytes(request.body());
        return new InsertRequest(request.shape(), token, false, data.getBytes(ISO_8859_1), 0);
    }

    /** clickhouse-bulk joins requests as they came, each with its semicolon or its header. */
    private static String withoutSeams(String format, String data) {
        String header = Pattern.quote(data.substring(0, data.indexOf('\n') + 1));
        return switch (Format.find(format).map(Format::toString).orElse("")) {
            case "Values" -> without(";(?=\\s*\\()", "'(?:[^'\\\\]++|\\\\.)*+'", data);
            case "CSVWithNames" -> without("(?<=\n)" + header, "\"[^\"]*+\"", data);
            case "TSVWithNames" -> without("(?<=\n)" + header, "\\\\\n[^\n]*+|\\\\.", data);
            default -> data;
        };
    }

    /** Drops each seam that is not inside quoted text. */
    private static String without(String seam, String quoted, String data) {
        return Pattern.compile(seam + "|(" + quoted + ")", Pattern.DOTALL)
                .matcher(data)
                .replaceAll("$1");
    }

    /** A header that is still among the rows might be stored as one. */
    private static void checkHeader(String format, String data) {
        String header = data.substring(0, data.indexOf('\n') + 1);
        if (format.toLowerCase(Locale.ROOT).contains("withnames") && data.contains("\n" + header))
            throw Refusal.badData("its header repeats among its rows");
    }
}
