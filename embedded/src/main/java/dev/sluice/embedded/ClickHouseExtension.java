package dev.sluice.embedded;

import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives JUnit tests a real ClickHouse. Tests and their set-up methods may take these parameters:
 *
 * <ul>
 *   <li>{@link Engine}: one for the whole JVM, restarted if an earlier test left it dead.
 *   <li>{@link TestDatabase}: a fresh one for each test, which its {@code @BeforeEach} and {@code @AfterEach} methods
 *       share. A {@code @BeforeAll} method gets another, which lasts as long as the class's tests.
 * </ul>
 */
public final class ClickHouseExtension implements ParameterResolver, BeforeEachCallback {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(ClickHouseExtension.class);

    /** JUnit closes this when its test or class is over. */
    private record Lease(TestDatabase database) implements AutoCloseable {
        @Override
        public void close() {
            SharedEngine.drop(database);
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        SharedEngine.revive(); // For tests that keep the engine in a static field.
    }

    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD; // So that a constructor gets its test's database.
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        return type == Engine.class || type == TestDatabase.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (parameter.getParameter().getType() == Engine.class) {
            return SharedEngine.running();
        }
        // Keyed by the context, because a store also answers with what its parents hold.
        return context.getStore(NAMESPACE)
                .computeIfAbsent(context.getUniqueId(), id -> new Lease(SharedEngine.createDatabase()), Lease.class)
                .database();
    }
}
