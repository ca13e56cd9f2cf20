/** HTTP in. {@link dev.sluice.gateway.Gateway} answers a request only once what it brought is synced in the local queue. */
@NullMarked
package dev.sluice.gateway;

import org.jspecify.annotations.NullMarked;
