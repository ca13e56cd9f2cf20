/**
 * What a table is, as far as inserts care, and what it lacks. {@link dev.sluice.tables.Catalog} describes a table and its
 * views; {@link dev.sluice.tables.Doctor} finds and mends what makes a retry unsafe, quickly enough for each start. {@link dev.sluice.tables.Cluster}
 * and {@link dev.sluice.tables.Replicas} reach the other servers of a cluster through the one that is connected.
 */
@NullMarked
package dev.sluice.tables;

import org.jspecify.annotations.NullMarked;
