package dev.sluice.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.app.cli.Server;
import dev.sluice.app.cli.ServerOptions;
import dev.sluice.app.cli.Status;
import dev.sluice.client.Result;
import dev.sluice.client.column.Block;
import dev.sluice.client.column.Column;
import dev.sluice.client.column.ValueText;
import dev.sluice.client.sql.Sql;
import java.io.IOException;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Run one statement, and print its rows with tabs between the values.")
final class QueryCommand implements Callable<Integer> {
    @Parameters(paramLabel = "SQL")
    String sql = "";

    @Option(names = "--header", description = "Print the column names first.")
    boolean header;

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    @Override
    public Integer call() throws IOException {
        try (Server server = serverOptions.open();
                Result result = server.db().query(sql).blocks()) {
            if (header && !result.names().isEmpty())
                System.out.println(result.names().stream().map(Sql::escape).collect(joining("\t")));
            // An error means that the reader has gone, as "head" does.
            for (Block block = result.next(); block != null && !System.out.checkError(); block = result.next())
                print(block);
        }
        return System.out.checkError() ? Status.FAILED : Status.DONE;
    }

    private static void print(Block block) {
        for (int row = 0; row < block.rows(); row++) {
            var line = new StringJoiner("\t", "", "\n");
            for (Column column : block.columns()) line.add(ValueText.display(column, row));
            System.out.writeBytes(line.toString().getBytes(UTF_8));
        }
    }
}
