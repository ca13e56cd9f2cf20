package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.AutoComplete;
import picocli.CommandLine;

class HelpTest {
    @Test
    void everyCommandShowsExamplesThatParse() {
        check(Sluice.commandLine());
    }

    private static void check(CommandLine command) {
        String name = command.getCommandSpec().qualifiedName();
        assertThat(Examples.of(name))
                .as("the lines for %s in examples.txt", name)
                .isNotEmpty();
        for (String example : Examples.of(name)) {
            assertThat(command.getUsageMessage()).contains(example);
            String[] arguments = Pattern.compile("\"[^\"]*\"|\\S+")
                    .matcher(example.replaceFirst(" > .*", ""))
                    .results()
                    .skip(1)
                    .map(word -> word.group().replace("\"", ""))
                    .toArray(String[]::new);
            Sluice.commandLine(arguments).parseArgs(arguments);
        }
        command.getSubcommands().values().forEach(HelpTest::check);
    }

    @Test
    void bashCompletesCommandsAndOptions(@TempDir Path dir) throws Exception {
        Path script = Files.writeString(dir.resolve("script"), AutoComplete.bash("sluice", Sluice.commandLine()));
        Process bash = new ProcessBuilder("bash", "-c", """
                . "$0"
                try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; _complete_sluice; echo "${COMPREPLY[*]}"; }
                try sluice dead-l
                try sluice run --che
                """, script.toString()).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEqualTo("dead-letters\n--check\n");
    }
}
