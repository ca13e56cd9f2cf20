package dev.sluice.embedded;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/** Writes what ClickHouse reads at its start. The caller holds the folder's lock, and has set an owner-only umask. */
final class ServerFiles {
    private ServerFiles() {}

    static void write(EngineFolder folder, EngineSettings settings, URI consoleLogin) throws IOException {
        // Left alone, the library keeps "system" in memory, which breaks the query log at the next start, and makes
        // "default" an overlay that takes file names for tables.
        Path metadata = Files.createDirectories(folder.data().resolve("metadata"));
        for (String database : List.of("default", "system")) {
            writeOnce(
                    metadata.resolve(database + ".sql"),
                    "ATTACH DATABASE _ UUID '" + UUID.randomUUID() + "'\nENGINE = Atomic\n");
        }
        // The library's serverUUID() is all zeros.
        writeOnce(folder.id(), UUID.randomUUID() + "\n");
        writeOnce(folder.password(), randomSecret() + "\n");
        String password = Files.readString(folder.password()).strip();
        if (!password.matches("[A-Za-z0-9_-]+")) {
            throw new EngineException(
                    folder.password() + " must hold only letters, digits, _ and -; delete it to get a new password");
        }
        Files.writeString(folder.usersConfig(), users(password, settings));
        Files.writeString(folder.serverConfig(), server(folder, settings, consoleLogin));
    }

    static String randomSecret() {
        byte[] secret = new byte[16];
        new SecureRandom().nextBytes(secret);
        return HexFormat.of().formatHex(secret);
    }

    private static void writeOnce(Path file, String content) throws IOException {
        if (!Files.exists(file)) {
            Disk.publish(Files.writeString(file.resolveSibling(file.getFileName() + ".tmp"), content), file);
        }
    }

    private static String server(EngineFolder folder, EngineSettings settings, URI consoleLogin) throws IOException {
        return """
                <!-- Written anew at each start. -->
                <clickhouse>
                  <path>%s/</path>
                  <display_name>%s</display_name>
                  <listen_host>%s</listen_host>
                  <tcp_port>%s</tcp_port>
                  <http_port>%s</http_port>
                  <users_config>%s</users_config>
                  <http_authentication_servers>
                    <console><uri>%s</uri><max_tries>1</max_tries><receive_timeout_ms>30000</receive_timeout_ms></console>
                  </http_authentication_servers>
                  <!-- No overlay database: use the Atomic one on disk. -->
                  <default_database></default_database>
                  <database>default</database>
                  <!-- The library's pools have one or two threads, so one long task would hold up every table. -->
                  <background_pool_size>16</background_pool_size>
                  <background_common_pool_size>4</background_common_pool_size>
                  <background_schedule_pool_size>16</background_schedule_pool_size>
                  <query_log>
                    <database>system</database>
                    <table>query_log</table>
                    <partition_by>event_date</partition_by>
                    <ttl>event_date + INTERVAL 3 DAY</ttl>
                    <settings>ttl_only_drop_parts = 1</settings>
                  </query_log>
                  %s
                </clickhouse>
                """.formatted(
                        escape(folder.data().toString()),
                        escape(Files.readString(folder.id()).strip()),
                        Endpoint.HOST,
                        settings.port(),
                        settings.httpPort(),
                        escape(folder.usersConfig().toString()),
                        consoleLogin,
                        settings.config());
    }

    private static String users(String password, EngineSettings settings) {
        return """
                <!-- Written anew at each start. -->
                <clickhouse>
                  <profiles>
                    <!-- clickhouse-server's values, where the library has others. -->
                    <default>
                      <implicit_select>0</implicit_select>
                      <storage_file_read_method>pread</storage_file_read_method>
                      %s
                    </default>
                    <read_only><readonly>1</readonly></read_only>
                  </profiles>
                  <users>
                    <default>
                      <auth_methods>
                        <clients><password>%s</password></clients>
                        <console><http_authentication><server>console</server><scheme>basic</scheme></http_authentication></console>
                      </auth_methods>
                      <access_management>1</access_management>
                      <named_collection_control>1</named_collection_control>
                    </default>
                %s  </users>
                </clickhouse>
                """.formatted(
                        settings.profile(),
                        password,
                        settings.users().stream().map(ServerFiles::user).collect(joining()));
    }

    private static String user(EngineSettings.User user) {
        String grants = user.grants().stream()
                .map(grant -> "<query>" + escape(grant) + "</query>")
                .collect(joining());
        String profile = user.readOnly() ? "<profile>read_only</profile>" : "";
        return "    <%1$s><password>%2$s</password><grants>%3$s</grants>%4$s</%1$s>\n"
                .formatted(user.name(), escape(user.password()), grants, profile);
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
