package dev.sluice.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.gateway.delivery.Dump;
import dev.sluice.gateway.delivery.Inserts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DumpTest extends BeforeServer {
    @TempDir
    Path dumps;

    @Test
    @Tag("slow")
    void loadsEachDumpOnceInOrderAndABadOneHoldsUpNoOther() throws IOException {
        String in = "database=" + database.name();
        String login = "user=default&password=" + engine.password();
        write("1-10-503", "insert_quorum=0&" + in + "\nINSERT INTO t FORMAT CSV\n4,\"\n### RESPONSE ###\n\"");
        write("1-2-503", in + "\nINSERT INTO t VALUES\n(9,'a')\n(9,'cut");
        write("1-1-503", login + "&" + in + "\nINSERT INTO t\nVALUES\n(1,'a');\n(2,'b;(');");
        write("1-3-503", in + "\nINSERT INTO t FORMAT CSVWithNames\nid,s\n5,a\nid,s\n6,b");
        write("2-4-400", "\nINSERT INTO " + database.name() + ".t FORMAT TSV\n3\tc\n### RESPONSE ###\nCode: 60.");

        List<String> first = importAll();
        rig.start();
        List<String> second = importAll();

        assertThat(first).containsExactly("loaded", "a quote is never closed: 'cut", "loaded", "loaded", "loaded");
        assertThat(second)
                .isEqualTo(first.stream()
                        .map(text -> text.replace("loaded", "before"))
                        .toList());
        assertThat(rows("t")).isEqualTo("(1,'a'),(2,'b;('),(3,'c'),(4,'\\n### RESPONSE ###\\n'),(5,'a'),(6,'b')");
        assertThat(Dump.in(dumps)).hasSize(5);
    }

    private void write(String name, String content) throws IOException {
        Files.writeString(dumps.resolve("dump20260715120000" + name + ".dmp"), content);
    }

    private List<String> importAll() throws IOException {
        List<String> outcomes = new ArrayList<>();
        for (Dump dump : Dump.in(dumps)) {
            outcomes.add(dump.submit(rig.inserts, rig.login)
                    .thenCompose(accepted -> rig.inserts
                            .arrival(accepted)
                            .thenApply(unused -> accepted.duplicate() ? "before" : "loaded"))
                    .exceptionally(failure -> Inserts.failure(failure).getMessage())
                    .join());
        }
        return outcomes;
    }
}
