package dev.sluice.pipeline.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sluice.pipeline.registry.UnusableSchemaException.Certainty;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Asks a registry's servers for a schema until one has it. Each method throws IOException if none says either way. */
final class RegistryClient {
    static final String AUTHORIZATION = "Authorization";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MAX_ANSWER_BYTES = 8 << 20;
    /** No such subject, version or schema. Any other 404 is about the URL. */
    private static final Set<Integer> NOT_FOUND = Set.of(40401, 40402, 40403);

    private static final String BY_ID = "/schemas/ids/";
    private static final String BY_GUID = "/schemas/guids/";

    private record Answer(int status, JsonNode body) {
        boolean hasSchema() {
            return status == 200 && body.path("schema").isTextual();
        }

        boolean saysNotFound() {
            return status == 404 && NOT_FOUND.contains(body.path("error_code").asInt());
        }

        /** The body is not shown, since a proxy's may repeat the request's headers. */
        String problem() {
            return "status " + status
                    + switch (status) {
                        case 401, 403 -> ", so check the credentials";
                        case 200, 404, 301, 302, 307, 308 -> ", but not as a schema registry answers, so check the URL";
                        default -> "";
                    };
        }
    }

    private final HttpClient http;
    private final List<Address> addresses;
    private final Map<String, Supplier<String>> headers;
    private final Duration timeout;
    /** The server that last had a schema, which is asked first. */
    private volatile int preferred;

    RegistryClient(HttpClient http, List<Address> addresses, Map<String, Supplier<String>> headers, Duration timeout) {
        this.http = http;
        this.addresses = addresses;
        this.headers = headers;
        this.timeout = timeout;
    }

    /** The JDK's own refusal would show the value. */
    static void checkHeader(String name, String value) {
        if (!value.chars().allMatch(c -> c >= ' ' && c <= '~'))
            throw new IllegalArgumentException("the header " + name + " has a character that is not printable ASCII");
        HttpRequest.newBuilder().header(name, value);
    }

    /** {@code id} is an Integer or a UUID. */
    JsonNode byId(Object id) throws IOException, UnusableSchemaException {
        return find((id instanceof UUID ? BY_GUID : BY_ID) + id, "is not in the registry");
    }

    /** A version that was deleted softly still serves the schemas that refer to it. */
    JsonNode byVersion(String subject, int version) throws IOException, UnusableSchemaException {
        String path = "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions/" + version;
        return find(
                path + "?deleted=true",
                "refers to version " + version + " of " + subject + ", which is not in the registry");
    }

    private JsonNode find(String path, String ifMissing) throws IOException, UnusableSchemaException {
        List<String> failures = new ArrayList<>();
        int first = preferred;
        for (int i = 0; i < addresses.size(); i++) {
            int index = (first + i) % addresses.size();
            Address address = addresses.get(index);
            try {
                Answer answer = ask(address, path);
                if (answer.hasSchema()) {
                    preferred = index;
                    return answer.body;
                }
                if (!answer.saysNotFound() && !predatesGuids(address, path, answer))
                    failures.add(address + " answers with " + answer.problem());
            } catch (IOException e) {
                String cause = e instanceof ConnectException
                        ? "cannot connect"
                        : requireNonNullElse(e.getMessage(), e.toString());
                failures.add(address + ": " + cause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted while asking the schema registry");
            }
        }
        if (failures.size() == addresses.size())
            throw new IOException("cannot get " + path + " from the schema registry: " + String.join("; ", failures));
        if (failures.isEmpty()) throw new UnusableSchemaException(ifMissing, Certainty.MISSING_EVERYWHERE);
        throw new UnusableSchemaException(
                ifMissing + " (" + String.join("; ", failures) + ")", Certainty.MISSING_WHERE_ASKED);
    }

    /** A registry without GUIDs answers for one as a wrong URL does, but it knows about ids. */
    private boolean predatesGuids(Address address, String path, Answer answer)
            throws IOException, InterruptedException {
        return answer.status == 404
                && path.startsWith(BY_GUID)
                && ask(address, BY_ID + Integer.MAX_VALUE).saysNotFound();
    }

    private Answer ask(Address address, String path) throws IOException, InterruptedException {
        HttpResponse<InputStream> response =
                http.send(request(address, path), HttpResponse.BodyHandlers.ofInputStream());
        byte[] body = read(response.body());
        try {
            return new Answer(response.statusCode(), JSON.readTree(body));
        } catch (JacksonException e) {
            return new Answer(response.statusCode(), MissingNode.getInstance());
        }
    }

    private HttpRequest request(Address address, String path) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address.url() + path))
                .timeout(timeout)
                .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
        if (address.authorization() != null) request.header(AUTHORIZATION, address.authorization());
        try {
            headers.forEach((name, supplier) -> {
                String value = supplier.get();
                checkHeader(name, value);
                request.setHeader(name, value);
            });
        } catch (RuntimeException e) {
            throw new IOException("no token to send: " + e.getMessage(), e);
        }
        return request.build();
    }

    /** A request's time-out ends with the answer's headers. */
    private byte[] read(InputStream body) throws IOException, InterruptedException {
        var reading = new FutureTask<>(() -> body.readNBytes(MAX_ANSWER_BYTES + 1));
        Thread.startVirtualThread(reading);
        try (body) {
            byte[] bytes = reading.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
            if (bytes.length > MAX_ANSWER_BYTES) throw new IOException("the answer is over 8 MiB");
            return bytes;
        } catch (ExecutionException e) {
            throw new IOException("the answer was cut off", e);
        } catch (TimeoutException e) {
            throw new HttpTimeoutException("the answer timed out");
        } finally {
            reading.cancel(true);
        }
    }
}
