package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.embedded.Engine;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each mistake gets one line, which shows no password. */
class MistakesTest extends CommandFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            query 1 --url http://me:hunter2@SERVER                          | 2 | should look like clickhouse://
            query 1 --ulr=clickhouse://me:hunter2_hunter2@SERVER            | 2 | Unknown option
            load in --table t --url clickhouse://default:hunter2@SERVER     | 1 | refused the login
            load in --table nope                                            | 1 | there is no table
            run typo.yaml                                                   | 2 | typo.yaml: line 2: unknown key pipeline; did you mean pipelines?
            """)
    void getsOneLine(String command, int status, String cause, Engine engine) throws Exception {
        write("in", lines(1, 1));
        write("typo.yaml", "clickhouse: clickhouse://me:hunter2@localhost\npipeline: {}\n");
        // An underscore stands for a space within an argument.
        String[] arguments =
                command.replace("SERVER", "127.0.0.1:" + engine.port()).split(" ", -1);
        for (int i = 0; i < arguments.length; i++) arguments[i] = arguments[i].replace('_', ' ');

        assertThat(sluice(arguments).failsWith(status, cause).err()).doesNotContain("hunter2", engine.password());
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lod                                            | 2 | Unknown command: 'lod' (see sluice --help)
            dead-letters                                   | 2 | subcommand
            dead-letters list --limit 0                    | 2 | --limit must be at least 1
            demo --seconds 0                               | 2 | --seconds must be
            engine --port 70000                            | 2 | --port
            load in                                        | 2 | --table
            load in --table a.b.c                          | 2 | --table: 'a.b.c' is not a table name
            load in --table t --batch-rows 0               | 2 | --batch-rows:
            load in --table t --give-up-after 5            | 2 | --give-up-after: '5' is not a time
            load in --table t --guarantee twice            | 2 | --guarantee: 'twice' is not one of
            load in --table t --column nope=id             | 1 | nope
            load in --table t --state in                   | 1 | in: not a folder
            load missing --table t                         | 1 | missing: no such file
            load . --table t                               | 1 | is a folder
            query 1 --url=                                 | 2 | URL is not valid
            query SELEC_1                                  | 1 | Syntax error
            doctor nope                                    | 1 | there is no table
            run                                            | 1 | sluice.yaml: no such file
            """)
    void soDoesEveryOther(String command, int status, String cause, Engine engine) throws Exception {
        getsOneLine(command, status, cause, engine);
    }
}
