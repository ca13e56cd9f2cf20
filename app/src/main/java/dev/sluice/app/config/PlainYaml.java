package dev.sluice.app.config;

import java.io.ByteArrayInputStream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;
import org.yaml.snakeyaml.resolver.Resolver;

/** YAML whose values stay as they were written. Guessing their types would make 83 of the token 0123, and false of the field "no". */
final class PlainYaml {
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
            return new Yaml(new SafeConstructor(options), new Representer(unused), unused, options, noGuesses)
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
