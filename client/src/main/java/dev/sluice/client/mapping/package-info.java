/**
 * Between Java's objects and columns: the fields of a class, the columns that they find, and the reading and writing of
 * whole rows. It uses only the columns' public methods; tuples and JSON come back here for the records that they hold. Not
 * part of the API. Start at {@link dev.sluice.client.mapping.RecordShape}.
 */
@NullMarked
package dev.sluice.client.mapping;

import org.jspecify.annotations.NullMarked;
