package dev.sluice.app;

import static java.util.stream.Collectors.joining;

import dev.sluice.app.cli.Resources;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.UsageMessageSpec;

/** The examples at the end of each command's help. */
final class Examples {
    private Examples() {}

    static CommandLine addTo(CommandLine commandLine) {
        var sections = commandLine.getHelpSectionMap();
        sections.put(UsageMessageSpec.SECTION_KEY_FOOTER_HEADING, help -> {
            List<String> lines = of(help.commandSpec().qualifiedName());
            return lines.isEmpty() ? "" : lines.stream().collect(joining("\n  ", "\nExamples:\n  ", "\n"));
        });
        return commandLine.setHelpSectionMap(sections);
    }

    /** Those that begin with the command's name. Sluice itself gets the first paragraph. */
    static List<String> of(String command) {
        String[] parts = Resources.text("examples.txt").split("\n\n", 2);
        return (command.equals("sluice") ? parts[0] : parts[1])
                .lines()
                .filter(line -> (line + " ").startsWith(command + " "))
                .toList();
    }
}
