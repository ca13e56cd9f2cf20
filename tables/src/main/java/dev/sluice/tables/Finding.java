package dev.sluice.tables;

import dev.sluice.client.sql.TableName;
import java.util.List;

/**
 * Something that makes a retry unsafe.
 *
 * @param fix the statements that mend it; empty if no statement can
 * @param sideEffects what else changes once it is mended, or empty
 */
public record Finding(TableName table, String problem, List<String> fix, String sideEffects) {}
