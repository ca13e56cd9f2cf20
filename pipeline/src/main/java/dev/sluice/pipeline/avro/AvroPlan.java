package dev.sluice.pipeline.avro;

import dev.sluice.pipeline.avro.Step.Action;
import dev.sluice.pipeline.json.Tape;
import dev.sluice.pipeline.json.TimeCount;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A writer's schema, compiled for an {@link AvroReader}. It is immutable. */
public final class AvroPlan {
    static final List<String> DURATION_FIELDS = List.of("months", "days", "milliseconds");

    private static final int MAX_DEPTH = 500;
    private static final Map<String, TimeCount> TIMES = Map.of(
            "date", TimeCount.DAYS,
            "time-millis", TimeCount.MILLIS_OF_DAY,
            "time-micros", TimeCount.MICROS_OF_DAY,
            "timestamp-millis", TimeCount.MILLIS,
            "timestamp-micros", TimeCount.MICROS,
            "timestamp-nanos", TimeCount.NANOS,
            "local-timestamp-millis", TimeCount.LOCAL_MILLIS,
            "local-timestamp-micros", TimeCount.LOCAL_MICROS,
            "local-timestamp-nanos", TimeCount.LOCAL_NANOS);

    final Step root;
    final Tape.Name[] names;
    /** The names of the root's fields, if it is a record. */
    final @Nullable List<String> rowFields;

    private AvroPlan(Schema schema) {
        var compiler = new Compiler();
        root = compiler.step(schema, 0);
        names = compiler.names.toArray(Tape.Name[]::new);
        rowFields = schema.getType() == Schema.Type.RECORD
                ? schema.getFields().stream().map(Schema.Field::name).toList()
                : null;
    }

    /**
     * Compiles a schema's text. {@code referenced} are the schemas whose types it uses, each after those that it uses in turn.
     *
     * @throws IllegalArgumentException if it is no valid schema
     */
    public static AvroPlan compile(String schema, List<String> referenced) {
        // Registries hold schemas with names and defaults that Avro would refuse, and neither bears on the bytes.
        Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
        try {
            referenced.forEach(parser::parse);
            return new AvroPlan(parser.parse(schema));
        } catch (RuntimeException e) {
            // The parser's refusals have several classes, NullPointerException among them.
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static final class Compiler {
        final List<Tape.Name> names = new ArrayList<>();
        private final IdentityHashMap<Schema, Step> steps = new IdentityHashMap<>();

        Step step(Schema schema, int depth) {
            Step known = steps.get(schema);
            if (known != null) return known;
            if (depth > MAX_DEPTH) throw new IllegalArgumentException("it is nested over " + MAX_DEPTH + " deep");
            // The parser drops a logical type that is unknown or does not fit, as the specification says.
            LogicalType logical = schema.getLogicalType();
            String logicalName = logical == null ? "" : logical.getName();
            var step = new Step(action(schema.getType(), logicalName));
            steps.put(schema, step);
            step.time = TIMES.getOrDefault(logicalName, step.time);
            if (logical instanceof LogicalTypes.Decimal decimal) step.scale = decimal.getScale();
            if (schema.getType() == Schema.Type.FIXED) step.size = schema.getFixedSize();
            if (step.action == Action.ENUM) step.size = schema.getEnumSymbols().size();
            step.firstName = names.size();
            for (String name : namesIn(schema, step.action))
                names.add(new Tape.Name(name, names.size() == step.firstName));
            List<Schema> parts = partsOf(schema);
            step.parts = new Step[parts.size()];
            for (int i = 0; i < step.parts.length; i++) step.parts[i] = step(parts.get(i), depth + 1);
            return step;
        }

        private static Action action(Schema.Type type, String logicalName) {
            return switch (type) {
                case NULL -> Action.NULL;
                case BOOLEAN -> Action.BOOLEAN;
                case INT -> TIMES.containsKey(logicalName) ? Action.INT_TIME : Action.INT;
                case LONG -> TIMES.containsKey(logicalName) ? Action.LONG_TIME : Action.LONG;
                case FLOAT -> Action.FLOAT;
                case DOUBLE -> Action.DOUBLE;
                case STRING -> Action.STRING;
                case ENUM -> Action.ENUM;
                case UNION -> Action.UNION;
                case RECORD -> Action.RECORD;
                case ARRAY -> Action.ARRAY;
                case MAP -> Action.MAP;
                case BYTES, FIXED ->
                    switch (logicalName) {
                        case "decimal" -> Action.DECIMAL;
                        case "big-decimal" -> Action.BIG_DECIMAL;
                        case "uuid" -> Action.UUID;
                        case "duration" -> Action.DURATION;
                        default -> Action.BYTES;
                    };
            };
        }

        private static List<String> namesIn(Schema schema, Action action) {
            return switch (action) {
                case RECORD ->
                    schema.getFields().stream().map(Schema.Field::name).toList();
                case ENUM -> schema.getEnumSymbols();
                case DURATION -> DURATION_FIELDS;
                default -> List.of();
            };
        }

        private static List<Schema> partsOf(Schema schema) {
            return switch (schema.getType()) {
                case RECORD ->
                    schema.getFields().stream().map(Schema.Field::schema).toList();
                case UNION -> schema.getTypes();
                case ARRAY -> List.of(schema.getElementType());
                case MAP -> List.of(schema.getValueType());
                default -> List.of();
            };
        }
    }
}
