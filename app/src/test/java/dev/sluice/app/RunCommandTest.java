package dev.sluice.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import dev.sluice.embedded.FaultProxy.Fault;
import dev.sluice.embedded.TestDatabase;
import dev.sluice.pipeline.source.RefusedException;
import dev.sluice.pipeline.state.StateFolder;
import java.net.http.HttpRequest.BodyPublishers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RunCommandTest extends CommandFixture {
    @Test
    void whatWasAcceptedSurvivesSigkillAndIsDeliveredAtSigterm() throws Exception {
        Child first = run("1h");
        assertThat(accept(first, 1, 100)).isEqualTo("{\"accepted\":100}");
        first.close();
        assertThat(ids()).isEmpty();

        Child second = run("1h");
        assertThat(accept(second, 1, 100)).contains("\"duplicate\":true");
        accept(second, 101, 200);
        second.terminate().endsWith(0);
        assertStoredOnce(200);
    }

    @Test
    @Tag("slow")
    void startsAndStopsWhileClickHouseIsDownAndGoesOnWhenItIsBack(Engine engine) throws Exception {
        Child service;
        engine.kill();
        try {
            Child first = run("10ms");
            accept(first, 1, 3);
            assertThat(first.terminate().endsWith(0).err())
                    .contains("wait until it answers", "keeping 3 messages")
                    .doesNotContain(engine.password());
            service = run("10ms");
            accept(service, 4, 5);
        } finally {
            engine.restart();
        }
        service.await(() -> ids().size() >= 5).terminate().endsWith(0);
        assertStoredOnce(5);
    }

    @Test
    @Tag("slow")
    void stopsWhileClickHouseHangs(Engine engine, TestDatabase database) throws Exception {
        try (var proxy = FaultProxy.to(engine.port())) {
            Child first = run("10ms", "--url", database.url(proxy));
            accept(first, 1, 3);
            first.await(() -> ids().size() == 3);
            proxy.injectAfter("INSERT INTO", Fault.STALL, Direction.TO_CLIENT, 0);
            accept(first, 4, 5);
            assertThat(first.await(proxy::fired).terminate().endsWith(0).err()).contains("keeping 2 messages");
        }
        run("10ms").awaitErr("listening").terminate().endsWith(0);
        assertStoredOnce(5);
    }

    @Test
    @Tag("slow")
    void refusesAnUnsafeTableAndFixesItOnRequest(TestDatabase database) throws Exception {
        db.execute(CREATE);
        run("10ms").failsWith(1, "sluice doctor --fix " + database.name() + ".t");

        Child service = run("10ms", "--fix");
        accept(service, 1, 2);
        service.terminate().endsWith(0);
        assertStoredOnce(2);
    }

    @Test
    void leavesAStateFolderToTheProcessThatHoldsIt() throws Exception {
        try (var _ = StateFolder.open(dir.resolve("sluice-data"))) {
            // A failed second opening must not drop the first one's lock.
            assertThatThrownBy(() -> StateFolder.open(dir.resolve("sluice-data")))
                    .isInstanceOf(RefusedException.class);
            run("1s").failsWith(1, "another Sluice is using the state folder sluice-data");
        }
    }

    @Test
    @Tag("slow")
    void restartsItsOwnEngine() throws Exception {
        url = null;
        sluice("query", CREATE).endsWith(0);
        Child service = run("10ms", "--fix").awaitErr("listening");
        service.handle().children().forEach(ProcessHandle::destroyForcibly);

        accept(service.awaitErr("started again"), 1, 3);
        service.await(() -> Engine.runningUrl(dir.resolve("sluice-data/engine")).isPresent());
        service.await(
                () -> sluice("query", "SELECT count() FROM t").endsWith(0).out().equals("3\n"));
        service.terminate().endsWith(0);
    }

    private static String accept(Child service, int first, int last) throws Exception {
        var answer = post(service, BodyPublishers.ofString(lines(first, last)), first + "-" + last);
        assertThat(answer.statusCode()).isEqualTo(200);
        return answer.body().strip();
    }
}
