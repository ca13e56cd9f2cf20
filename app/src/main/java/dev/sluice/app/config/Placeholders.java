package dev.sluice.app.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills {@code ${NAME}} from the environment, and {@code ${file:PATH}} from a file. What they give is not filled again. */
final class Placeholders {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(?:(\\w+)|file:([^}]+))}");
    private static final int MAX_FILE_BYTES = 1 << 20;

    private final Map<String, String> environment;

    Placeholders(Map<String, String> environment) {
        this.environment = environment;
    }

    String fill(String text) {
        return PLACEHOLDER
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) != null ? variable(match.group(1)) : content(Path.of(match.group(2)))));
    }

    private String variable(String name) {
        String value = environment.get(name);
        if (value == null) throw new IllegalArgumentException("the environment variable " + name + " is not set");
        return value;
    }

    /** Without the byte order mark and the line end that editors add. */
    private static String content(Path file) {
        try {
            if (Files.size(file) > MAX_FILE_BYTES) throw new IllegalArgumentException(file + " is over 1 MiB");
            return Files.readString(file).replaceAll("\\A\uFEFF|\\r?\\n\\z", "");
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("the file " + file + " does not exist", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + file + " as UTF-8 text: " + e, e);
        }
    }
}
