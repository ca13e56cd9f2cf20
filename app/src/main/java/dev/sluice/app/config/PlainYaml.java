package dev.sluice.app.config;

import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** YAML whose values stay as they were written. Guessing their types would make 83 of the token 0123, and false of the field "no". */
final class PlainYaml {
    /** A mapping that knows where its keys stand. */
    @SuppressWarnings("serial")
    static final class Mapping extends LinkedHashMap<Object, Object> {
        final Map<String, Integer> lines = new HashMap<>();
    }

    private static final class LineKeeper extends SafeConstructor {
        LineKeeper(LoaderOptions options) {
            super(options);
        }

        @Override
        protected Map<Object, Object> createDefaultMap(int size) {
            return new Mapping();
        }

        @Override
        protected void constructMapping2ndStep(MappingNode node, Map<Object, Object> mapping) {
            super.constructMapping2ndStep(node, mapping);
            for (NodeTuple entry : node.getValue()) {
                if (mapping instanceof Mapping known && entry.getKeyNode() instanceof ScalarNode key)
                    known.lines.put(key.getValue(), key.getStartMark().getLine() + 1);
            }
        }
    }

    private PlainYaml() {}

    /** Maps, lists and strings, with null for an empty value. */
    static @Nullable Object parse(byte[] yaml) {
        var options = new LoaderOptions();
        options.setAllowDuplicateKeys(false);
        var unused = new DumperOptions();
        var noGuesses = new Resolver() {
            @Override
            protected void addImplicitResolvers() {
                addImplicitResolver(Tag.MERGE, MERGE, "<");
                addImplicitResolver(Tag.NULL, NULL, "~nN\0");
                addImplicitResolver(Tag.NULL, EMPTY, null);
            }
        };
        try {
            return new Yaml(new LineKeeper(options), new Representer(unused), unused, options, noGuesses)
                    .load(new ByteArrayInputStream(yaml));
        } catch (MarkedYAMLException e) {
            // The parser's own message quotes the line, and names what follows a * or a !. Either may be a secret.
            String problem = e.getProblem()
                    .replaceFirst(".*(undefined alias|for the tag).*", "a value that begins with * or ! needs quotes")
                    .replace("but found another document", "a second document begins, and there may be only one");
            throw new IllegalArgumentException("line " + (e.getProblemMark().getLine() + 1) + ": " + problem, e);
        } catch (YAMLException e) {
            throw new IllegalArgumentException("it is not YAML in UTF-8", e);
        }
    }
}
