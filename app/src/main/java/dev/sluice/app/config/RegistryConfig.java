package dev.sluice.app.config;

import dev.sluice.pipeline.registry.SchemaRegistry;
import java.nio.file.Path;
import java.util.Optional;

/** Reads a pipeline's {@code schema-registry} section, which may also be just a URL. */
final class RegistryConfig {
    private static final String KEY = "schema-registry";

    private RegistryConfig() {}

    static Optional<SchemaRegistry> read(Section pipeline) {
        if (!pipeline.isSection(KEY))
            return pipeline.value(KEY, url -> SchemaRegistry.at(url).build());
        Section section = pipeline.section(KEY)
                .allowing(
                        "url",
                        "user",
                        "password",
                        "token",
                        "headers",
                        "trust",
                        "timeout",
                        "lag",
                        "skip-unusable-schemas");
        SchemaRegistry.Builder registry = section.required("url", SchemaRegistry::at);
        if (section.has("user") || section.has("password")) {
            if (section.has("token"))
                throw new IllegalArgumentException(pipeline.pathOf(KEY) + " takes a user or a token, not both");
            registry.basicAuth(section.required("user", text -> text), section.required("password", text -> text));
        }
        section.value("token", registry::bearerToken);
        Section headers = section.section("headers");
        headers.keys().forEach(name -> headers.value(name, value -> registry.header(name, value)));
        section.value("trust", file -> registry.trust(Path.of(file)));
        section.value("timeout", text -> registry.timeout(Values.duration(text)));
        section.value("lag", text -> registry.lag(Values.duration(text)));
        section.value("skip-unusable-schemas", text -> registry.skipUnusableSchemas(Values.flag(text)));
        return Optional.of(registry.build());
    }
}
