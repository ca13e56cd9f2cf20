/**
 * Runs ClickHouse in a child process, for Sluice's default set-up and for tests. Start at {@link Engine}; tests add
 * {@link ClickHouseExtension}, and {@link FaultProxy} to break connections on purpose.
 *
 * <p>The child's own classes are in {@code src/main/java25}. Nothing else may refer to them, because the rest of the
 * package must load on Java 21.
 */
@NullMarked
package dev.sluice.embedded;

import org.jspecify.annotations.NullMarked;
