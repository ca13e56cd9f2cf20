package dev.sluice.app.run;

import dev.sluice.app.cli.Resources;
import dev.sluice.app.cli.Status;
import dev.sluice.app.config.Values;
import dev.sluice.client.sql.TableName;
import dev.sluice.pipeline.source.RefusedException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Write a configuration to start from, with a comment on each option.")
public final class InitCommand implements Callable<Integer> {
    @Parameters(paramLabel = "CONFIG", arity = "0..1", description = "Default: sluice.yaml.")
    Path file = Path.of("sluice.yaml");

    @Option(names = "--table", paramLabel = "TABLE", description = "The pipeline's table. Default: events.")
    String table = "events";

    @Override
    public Integer call() throws IOException {
        String name = Values.at("--table", () -> TableName.parse(table)).table().replaceAll("\\W", "_");
        String text =
                Resources.text("sluice.yaml").replace("@NAME@", name).replace("@TABLE@", table.replace("'", "''"));
        try {
            Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
        } catch (FileAlreadyExistsException e) {
            throw new RefusedException(file + " exists already, and is left as it is", e);
        }
        System.out.println("Wrote " + file + ". Edit it, then try: sluice run --check " + file);
        return Status.DONE;
    }
}
