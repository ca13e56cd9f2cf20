package dev.sluice.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.sluice.embedded.Engine;
import dev.sluice.embedded.FaultProxy;
import dev.sluice.embedded.FaultProxy.Direction;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatchTest extends ServerFixture {
    @Test
    void aRefusedRowLeavesNoTrace() {
        String table = table("tags Array(LowCardinality(String)), n UInt8, s String DEFAULT 'bar'");
        Iterable<String> broken = () -> Stream.of("x", "y")
                .<String>map(tag -> {
                    if (tag.equals("y")) throw new IllegalStateException("broken");
                    return tag;
                })
                .iterator();
        try (Batch batch = db.batch(table, "n", "tags")) {
            batch.append(1, List.of("a"));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> batch.append(256, List.of("b")))
                    .withMessageStartingWith("row 2, column n: ");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> batch.append(2, List.of("c", 3)))
                    .withMessageStartingWith("row 2, column tags: ");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> batch.append(2, broken))
                    .withMessage("row 2, column tags: broken");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> batch.append(2))
                    .withMessageContaining("1 values");
            batch.append(2, List.of("d"));
            assertThat(batch.rows()).isEqualTo(2);
            assertThat(count(table)).isZero();
            batch.flush();
            batch.flush();
            batch.append(3, List.of("a"));
            batch.flush();
        }
        assertThat(db.query("SELECT toString((n, tags, s)) FROM " + table + " ORDER BY n")
                        .list(String.class))
                .containsExactly("(1,['a'],'bar')", "(2,['d'],'bar')", "(3,['a'],'bar')");
    }

    @Test
    void closingSendsNothingAndThrowsUnlessTheRowsWereAborted(Engine engine) {
        String table = table("v UInt8");
        try (var proxy = FaultProxy.to(engine.port());
                var client = ClickHouse.connect(database.url(proxy))) {
            Batch forgotten = client.batch(table);
            Batch aborted = client.batch(table);
            long sent = proxy.bytes(Direction.TO_SERVER);
            forgotten.append(1);
            aborted.append(2);
            aborted.abort();
            aborted.close();
            assertThatIllegalStateException().isThrownBy(forgotten::close).withMessageContaining("1 unflushed rows");
            assertThatIllegalStateException().isThrownBy(forgotten::flush).withMessageContaining("closed");
            assertThat(proxy.bytes(Direction.TO_SERVER)).isEqualTo(sent);
        }
        assertThat(count(table)).isZero();
    }

    @Test
    void aSecondCloseLeavesTheNextUserOfTheConnectionAlone() {
        String table = table("v UInt8");
        try (var client = ClickHouse.connect(database.url() + "?pool_size=1")) {
            Batch batch = client.batch(table);
            batch.append(1);
            batch.flush();
            batch.close();
            try (Stream<Long> numbers = client.query("SELECT number FROM numbers(200000)").stream(Long.class)) {
                batch.close();
                assertThat(numbers.count()).isEqualTo(200_000);
            }
        }
    }

    @Test
    void rowsThatWereNotSentCanBeFlushedAgain() {
        String table = table("v UInt8");
        try (Batch batch = db.batch(table)) {
            batch.append(1);
            db.execute("RENAME TABLE " + table + " TO away");
            assertThatExceptionOfType(ServerException.class).isThrownBy(batch::flush);
            db.execute("RENAME TABLE away TO " + table);
            batch.flush();
        }
        assertThat(count(table)).isOne();
    }

    @Test
    void rowsThatMayBeStoredAreNotFlushedAgain() {
        String table = table("v UInt8, CONSTRAINT small CHECK v < 5");
        try (Batch batch = db.batch(table)) {
            batch.append(9);
            assertThatExceptionOfType(ServerException.class).isThrownBy(batch::flush);
            assertThatIllegalStateException().isThrownBy(batch::flush).withMessageContaining("abort()");
            batch.abort();
            batch.append(1);
            batch.flush();
        }
        assertThat(count(table)).isOne();
    }

    @Test
    void aChangedTypeIsNotCast() {
        String table = table("v UInt16");
        try (Batch batch = db.batch(table)) {
            batch.append(300);
            db.execute("CREATE OR REPLACE TABLE " + table + " (v UInt8) ENGINE = Memory");
            assertThatIllegalArgumentException().isThrownBy(batch::flush).withMessageContaining("UInt8");
            batch.abort();
        }
        assertThat(count(table)).isZero();
    }

    @Test
    void namesAColumnThatWasAlteredMeanwhile() {
        String table = table("v UInt16");
        try (Batch batch = db.batch(table)) {
            batch.append(300);
            db.execute("ALTER TABLE " + table + " MODIFY COLUMN v UInt8");
            assertThatIllegalArgumentException()
                    .isThrownBy(batch::flush)
                    .withMessageContainingAll("was altered", "`v` UInt8");
            assertThat(batch.rows()).isOne();
            batch.abort();
        }
    }
}
