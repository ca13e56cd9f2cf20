package dev.sluice.embedded;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/** The calls on processes and descriptors that Java has no API for. */
final class Libc {
    static final int STDIN = 0;
    static final int STDOUT = 1;
    static final int STDERR = 2;

    private static final int AF_INET = 2;
    private static final int SHUT_RD = 0;

    private static final SymbolLookup LIBC = Linker.nativeLinker().defaultLookup();
    private static final FunctionDescriptor ONE_INT = FunctionDescriptor.of(JAVA_INT, JAVA_INT);
    private static final FunctionDescriptor TWO_INTS = FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT);
    private static final FunctionDescriptor TRANSFER = FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG);

    record PseudoTerminal(int keyboard, int device) {}

    private Libc() {}

    static void setsid() {
        checked("setsid", FunctionDescriptor.of(JAVA_INT));
    }

    static void umask(int mask) {
        checked("umask", ONE_INT, mask);
    }

    static void setenv(String name, String value) {
        try (var arena = Arena.ofConfined()) {
            var signature = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT);
            checked("setenv", signature, arena.allocateFrom(name), arena.allocateFrom(value), 1);
        }
    }

    static int dup(int descriptor) {
        return checked("dup", ONE_INT, descriptor);
    }

    static void dup2(int from, int to) {
        checked("dup2", TWO_INTS, from, to);
    }

    static int creat(Path file, int mode) {
        try (var arena = Arena.ofConfined()) {
            var signature = FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT);
            return checked("creat", signature, arena.allocateFrom(file.toString()), mode);
        }
    }

    static PseudoTerminal openpty() {
        try (var arena = Arena.ofConfined()) {
            var keyboard = arena.allocate(JAVA_INT);
            var device = arena.allocate(JAVA_INT);
            var signature = FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, ADDRESS, ADDRESS);
            checked("openpty", signature, keyboard, device, NULL, NULL, NULL);
            return new PseudoTerminal(keyboard.get(JAVA_INT, 0), device.get(JAVA_INT, 0));
        }
    }

    /** Empty for anything but a connected IPv4 socket. */
    static OptionalInt localPortIfConnected(int descriptor) {
        try (var arena = Arena.ofConfined()) {
            var address = arena.allocate(16, 4); // struct sockaddr_in: the family, then the port in network order
            var signature = FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS);
            for (String name : List.of("getpeername", "getsockname")) {
                var size = arena.allocateFrom(JAVA_INT, (int) address.byteSize());
                if ((int) NativeFunction.call(LIBC, name, signature, descriptor, address, size) != 0) {
                    return OptionalInt.empty();
                }
            }
            return address.get(JAVA_SHORT, 0) == AF_INET
                    ? OptionalInt.of(Short.toUnsignedInt(address.get(JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN), 2)))
                    : OptionalInt.empty();
        }
    }

    /** Fails only for a socket that has closed meanwhile, which is as good. */
    static void shutdownInput(int socket) {
        NativeFunction.call(LIBC, "shutdown", TWO_INTS, socket, SHUT_RD);
    }

    /** Blocks until the other end of a pipe closes. */
    static void readToEnd(int descriptor) {
        try (var arena = Arena.ofConfined()) {
            var buffer = arena.allocate(1);
            // A pipe fails a read only when a signal interrupts it, which is no reason to stop.
            while ((long) NativeFunction.call(LIBC, "read", TRANSFER, descriptor, buffer, 1L) != 0) {}
        }
    }

    /** Writes a short line, without caring whether anyone still listens. */
    static void writeLine(int descriptor, String line) {
        try (var arena = Arena.ofConfined()) {
            var text = arena.allocateFrom(line + "\n");
            NativeFunction.call(LIBC, "write", TRANSFER, descriptor, text, text.byteSize() - 1);
        }
    }

    /** Ends the process at once. A normal exit would run ClickHouse's static destructors, which can crash. */
    static void exit(int status) {
        NativeFunction.call(LIBC, "_exit", FunctionDescriptor.ofVoid(JAVA_INT), status);
    }

    private static int checked(String name, FunctionDescriptor signature, Object... arguments) {
        int result = (int) NativeFunction.call(LIBC, name, signature, arguments);
        if (result < 0) {
            throw new EngineException("the system call " + name + " failed");
        }
        return result;
    }
}
