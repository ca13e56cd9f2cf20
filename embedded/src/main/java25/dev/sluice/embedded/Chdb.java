package dev.sluice.embedded;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The entry point of ClickHouse's library. */
final class Chdb {
    private Chdb() {}

    /** Runs clickhouse-local on this thread until it ends, and returns its error if it gave one. */
    static Optional<String> run(Path library, List<String> commandLine) {
        var arena = Arena.global();
        var chdb = SymbolLookup.libraryLookup(library, arena);
        // Its signal handlers would replace the ones that the JVM needs.
        NativeFunction.call(chdb, "chdb_set_signal_handlers_enabled", FunctionDescriptor.ofVoid(JAVA_INT), 0);

        var argv = arena.allocate(ADDRESS, commandLine.size() + 1L);
        for (int i = 0; i < commandLine.size(); i++) {
            argv.setAtIndex(ADDRESS, i, arena.allocateFrom(commandLine.get(i)));
        }
        // Only this entry point can listen: chdb_connect refuses SYSTEM START LISTEN.
        Object result = NativeFunction.call(
                chdb,
                "chdb_query_cmdline",
                FunctionDescriptor.of(ADDRESS, JAVA_INT, ADDRESS),
                commandLine.size(),
                argv);
        var error = (MemorySegment)
                NativeFunction.call(chdb, "chdb_result_error", FunctionDescriptor.of(ADDRESS, ADDRESS), result);
        return error.equals(MemorySegment.NULL)
                ? Optional.empty()
                : Optional.of(error.reinterpret(Long.MAX_VALUE).getString(0));
    }
}
