package dev.sluice.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** Another JVM that runs an engine, in a process group of its own so that a test can signal it as a terminal would. */
record ParentProcess(Process process, ProcessHandle child, HttpSql sql, int port) implements AutoCloseable {
    static ParentProcess start(Path dir, String classPath) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        // A build that runs in the background inherits an ignored SIGINT, which env undoes.
        Process process = new ProcessBuilder(
                        "setsid",
                        "env",
                        "--default-signal=INT",
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        Main.class.getName(),
                        dir.toString())
                .redirectErrorStream(true)
                .start();
        String[] report = process.inputReader(UTF_8)
                .lines()
                .filter(line -> line.startsWith("engine "))
                .findFirst()
                .orElseThrow()
                .split(" ", -1);
        return new ParentProcess(
                process,
                ProcessHandle.of(Long.parseLong(report[1])).orElseThrow(),
                new HttpSql(Integer.parseInt(report[2]), "default", report[3]),
                Integer.parseInt(report[4]));
    }

    static ParentProcess start(Path dir) throws IOException {
        return start(dir, System.getProperty("java.class.path"));
    }

    /** A negative id names a process group. */
    static void signal(String name, long id) throws IOException, InterruptedException {
        var kill = new ProcessBuilder("bash", "-c", "kill -s " + name + " -- " + id);
        assertThat(kill.start().waitFor()).isZero();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        child.destroyForcibly();
    }

    static final class Main {
        private Main() {}

        public static void main(String[] arguments) throws IOException {
            var engine = Engine.start(Path.of(arguments[0]));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                String answer = HttpSql.of(engine).run("SELECT 'still there' WHERE NOT sleep(0.5)");
                engine.close();
                System.out.println(answer + ", then status " + engine.waitFor());
            }));
            System.out.printf(
                    "engine %s %s %s %s%n", engine.pid(), engine.httpPort(), engine.password(), engine.port());
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
