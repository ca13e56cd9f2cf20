/**
 * Finds statements that work in development, and fail or mislead in production. It runs none of them. Start at {@link
 * dev.sluice.tables.review.SqlReview}.
 */
@NullMarked
package dev.sluice.tables.review;

import org.jspecify.annotations.NullMarked;
