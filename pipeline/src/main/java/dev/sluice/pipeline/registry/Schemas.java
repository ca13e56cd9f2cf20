package dev.sluice.pipeline.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.pipeline.avro.AvroPlan;
import dev.sluice.pipeline.registry.UnusableSchemaException.Certainty;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Fetches and compiles schemas, and keeps those used last. An id's schema never changes, so none expires. */
final class Schemas {
    static final int MAX_KEPT = 1000;
    private static final int MAX_TEXT_LENGTH = 16 << 20;
    private static final int MAX_REFERENCES = 1000;

    /** How to read a message: by a plan, or as JSON if there is none. */
    record Schema(@Nullable AvroPlan avro, int textLength) {}

    private final RegistryClient client;
    private final LinkedHashMap<Object, Schema> kept = new LinkedHashMap<>(16, 0.75f, true);
    private long keptTextLength;

    Schemas(RegistryClient client) {
        this.client = client;
    }

    synchronized @Nullable Schema known(Object id) {
        return kept.get(id);
    }

    /** No lock is held meanwhile, so a slow registry holds up only those who need it. */
    Schema fetch(Object id) throws IOException, UnusableSchemaException {
        if (id instanceof Integer number && number < 0) throw unusable("cannot exist, since its id is negative");
        JsonNode answer = client.byId(id);
        String type = answer.path("schemaType").asText("AVRO");
        Schema schema = switch (type) {
            case "AVRO" -> avro(answer);
            case "JSON" -> new Schema(null, 0);
            default ->
                throw unusable("is " + (type.equals("PROTOBUF") ? "Protobuf" : type)
                        + ", and Sluice reads only Avro and JSON");
        };
        keep(id, schema);
        return schema;
    }

    private Schema avro(JsonNode answer) throws IOException, UnusableSchemaException {
        List<String> texts = new ArrayList<>();
        collect(answer, new HashSet<>(), texts);
        int length = lengthOf(texts);
        String own = answer.path("schema").asText();
        texts.remove(own);
        try {
            return new Schema(AvroPlan.compile(own, texts), length);
        } catch (IllegalArgumentException e) {
            throw unusable("is not valid Avro: %.300s".formatted(e.getMessage()));
        }
    }

    /** Adds a schema's text after those that it refers to. As in the registry, a name means the first version to have it. */
    private void collect(JsonNode schema, Set<String> names, List<String> texts)
            throws IOException, UnusableSchemaException {
        for (JsonNode reference : schema.path("references")) {
            if (!names.add(reference.path("name").asText())) continue;
            if (names.size() > MAX_REFERENCES) throw unusable("refers to over " + MAX_REFERENCES + " others");
            collect(
                    client.byVersion(
                            reference.path("subject").asText(),
                            reference.path("version").asInt()),
                    names,
                    texts);
        }
        // Two names can be types of one schema, which must not be defined twice.
        String text = schema.path("schema").asText();
        if (!texts.contains(text)) texts.add(text);
        if (lengthOf(texts) > MAX_TEXT_LENGTH) throw unusable("is over 16 MiB with those that it refers to");
    }

    private static int lengthOf(List<String> texts) {
        return texts.stream().mapToInt(String::length).sum();
    }

    private static UnusableSchemaException unusable(String why) {
        return new UnusableSchemaException(why, Certainty.FINAL);
    }

    private synchronized void keep(Object id, Schema schema) {
        if (kept.putIfAbsent(id, schema) == null) keptTextLength += schema.textLength;
        while (kept.size() > MAX_KEPT || keptTextLength > MAX_TEXT_LENGTH)
            keptTextLength -= kept.pollFirstEntry().getValue().textLength;
    }
}
