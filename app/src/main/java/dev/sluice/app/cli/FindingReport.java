package dev.sluice.app.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.sluice.tables.Check;
import dev.sluice.tables.Finding;
import dev.sluice.tables.Finding.Severity;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Locale;

/** The doctor's findings, for people and for programs. */
public final class FindingReport {
    private FindingReport() {}

    public static void print(Finding finding, PrintStream out) {
        print(finding, severity(finding), out);
    }

    static void print(Finding finding, String state, PrintStream out) {
        String about =
                finding.severity() == Severity.NOTE && finding.check() != Check.SQL ? "" : " [" + finding.check() + "]";
        out.println(Terminal.oneLine(state + ": " + finding.subject() + ": " + finding.problem()) + about);
        finding.fix().forEach(statement -> out.println("  " + statement + ";"));
        if (!finding.sideEffects().isEmpty()) out.println("  Side effects: " + finding.sideEffects() + ".");
    }

    public static void printJson(List<Finding> findings, PrintStream out) throws IOException {
        JsonFactory factory = JsonFactory.builder()
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .build();
        try (JsonGenerator json = factory.createGenerator(out).useDefaultPrettyPrinter()) {
            json.writeStartArray();
            for (Finding finding : findings) {
                json.writeStartObject();
                json.writeStringField("check", finding.check().toString());
                json.writeStringField("severity", severity(finding));
                json.writeStringField("subject", finding.subject());
                json.writeStringField("problem", finding.problem());
                json.writeArrayFieldStart("fix");
                for (String statement : finding.fix()) json.writeString(statement);
                json.writeEndArray();
                json.writeStringField("side_effects", finding.sideEffects());
                json.writeEndObject();
            }
            json.writeEndArray();
        }
        out.println();
    }

    private static String severity(Finding finding) {
        return finding.severity().name().toLowerCase(Locale.ROOT);
    }
}
