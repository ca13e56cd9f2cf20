package dev.sluice.embedded;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;

/** Calls a C function. Each is called only a few times, so no handle is kept. */
final class NativeFunction {
    private NativeFunction() {}

    static Object call(SymbolLookup library, String name, FunctionDescriptor signature, Object... arguments) {
        try {
            return Linker.nativeLinker()
                    .downcallHandle(library.findOrThrow(name), signature)
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException("Cannot call " + name + ": " + e, e);
        }
    }
}
