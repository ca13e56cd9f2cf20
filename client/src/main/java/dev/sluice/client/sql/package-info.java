/** SQL as text: quoting names and strings so that they stay text, and splitting a statement into tokens. */
@NullMarked
package dev.sluice.client.sql;

import org.jspecify.annotations.NullMarked;
