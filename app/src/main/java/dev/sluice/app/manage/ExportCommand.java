package dev.sluice.app.manage;

import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.ServerOptions;
import dev.sluice.app.cli.Status;
import dev.sluice.app.cli.Terminal;
import dev.sluice.client.sql.TableName;
import dev.sluice.tables.TableException;
import dev.sluice.tables.export.Destination;
import dev.sluice.tables.export.Export;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Write partitions as Parquet files, and check each against the table.")
public final class ExportCommand implements Callable<Integer> {
    @Parameters(paramLabel = "TABLE")
    String table = "";

    @Option(
            names = "--to",
            required = true,
            paramLabel = "DIR|URL",
            description =
                    "A folder on the server's machine, or an S3 URL whose keys are in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
    String to = "";

    @Option(names = "--partition", paramLabel = "ID", split = ",", description = "As in 202612. Default: all.")
    List<String> chosen = new ArrayList<>();

    @Option(names = "--overwrite", description = "Replace the files that are there.")
    boolean overwrite;

    @Option(names = "--server-credentials", description = "Let the server use its own credentials for S3.")
    boolean serverCredentials;

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    @Override
    public Integer call() throws IOException {
        Destination destination = destination();
        try (Server server = serverOptions.open()) {
            var export = new Export(server.db(), TableName.parse(table), destination);
            List<String> all = export.partitions();
            for (String partition : chosen) {
                if (!all.contains(partition))
                    throw new TableException(table + " has no partition " + partition + "; it has " + all);
            }
            long rows = 0;
            List<String> partitions = chosen.isEmpty() ? all : chosen;
            for (String partition : partitions) {
                Export.File file = export.write(partition, overwrite);
                rows += file.rows();
                System.out.println(
                        file.path() + "\t" + file.rows() + "\t" + (file.written() ? "written" : "there already"));
                System.out.flush();
            }
            System.err.println("Verified " + Terminal.count(rows, "row") + " in "
                    + Terminal.count(partitions.size(), "file") + ".");
        }
        return Status.DONE;
    }

    private Destination destination() {
        if (!Destination.isS3(to)) {
            // The embedded engine is on this machine, and has another working directory.
            boolean here = serverOptions.isEmbedded() && !to.isEmpty();
            return Destination.folder(here ? Path.of(to).toAbsolutePath().toString() : to);
        }
        if (serverCredentials) return Destination.s3(to);
        Map<String, String> environment = System.getenv();
        String accessKey = environment.getOrDefault("AWS_ACCESS_KEY_ID", "");
        String secretKey = environment.getOrDefault("AWS_SECRET_ACCESS_KEY", "");
        if (accessKey.isEmpty() || secretKey.isEmpty())
            throw new IllegalArgumentException(
                    "for S3, set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or add --server-credentials");
        return Destination.s3(to, accessKey, secretKey, environment.getOrDefault("AWS_SESSION_TOKEN", ""));
    }
}
