package dev.sluice.tables.tiers;

import org.jspecify.annotations.Nullable;

/**
 * The part of a server's configuration that gives it tiers.
 *
 * @param warmPath a folder on the server's slower disk, or null for no warm tier
 * @param coldUrl an S3 bucket and prefix, or null for no cold tier
 */
public record StoragePolicy(
        String name, @Nullable String warmPath, @Nullable String coldUrl) {
    public static final String DEFAULT_NAME = "tiered";

    public StoragePolicy {
        if (!name.matches("[A-Za-z_]\\w*"))
            throw new IllegalArgumentException("the name of a policy must be letters, digits and _, not " + name);
        if (warmPath == null && coldUrl == null)
            throw new IllegalArgumentException(
                    "a policy needs a folder for warm parts, an S3 URL for cold ones, or both");
        if (warmPath != null && !warmPath.startsWith("/"))
            throw new IllegalArgumentException("the folder for warm parts must begin with /, unlike " + warmPath);
        if (coldUrl != null && !coldUrl.matches("https?://[^/\\s]+/\\S+"))
            throw new IllegalArgumentException(
                    "the URL for cold parts must be like https://bucket.s3.amazonaws.com/prefix/, unlike " + coldUrl);
    }

    /** The {@code <storage_configuration>} element. The server takes the keys for S3 from its environment. */
    public String xml() {
        var disks = new StringBuilder();
        // A table can only change to a policy that has the volumes of its old one, so the hot volume keeps this name.
        var volumes = new StringBuilder("<default><disk>default</disk></default>\n");
        if (warmPath != null) {
            disks.append("<%1$s_warm><path>%2$s</path></%1$s_warm>\n".formatted(name, folder(warmPath)));
            volumes.append(volume(Tier.WARM));
        }
        if (coldUrl != null) {
            disks.append("""
                    <%1$s_cold>
                      <type>s3</type>
                      <endpoint>%2$s</endpoint>
                      <access_key_id from_env="AWS_ACCESS_KEY_ID"/>
                      <secret_access_key from_env="AWS_SECRET_ACCESS_KEY"/>
                      <use_environment_credentials>0</use_environment_credentials>
                    </%1$s_cold>
                    """.formatted(name, folder(coldUrl)));
            volumes.append(volume(Tier.COLD));
        }
        return element(
                "storage_configuration",
                element("disks", disks.toString())
                        + element("policies", element(name, element("volumes", volumes.toString()))));
    }

    /** Even old rows are first written to the hot disk, so that no insert waits for a slow one. */
    private String volume(Tier tier) {
        return element(
                tier.volume(),
                "<disk>%s_%s</disk>\n<perform_ttl_move_on_insert>0</perform_ttl_move_on_insert>\n"
                        .formatted(name, tier.volume()));
    }

    private static String element(String tag, String content) {
        return "<" + tag + ">\n" + content.indent(2) + "</" + tag + ">\n";
    }

    private static String folder(String path) {
        return (path.endsWith("/") ? path : path + "/")
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
    }
}
