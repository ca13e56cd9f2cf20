/**
 * What can be proved about an insert: the settings that it pins, how it ended, and how to ask the server. The client's
 * own inserts and Sluice's pipelines both rely on it. Not part of the API.
 */
@NullMarked
package dev.sluice.client.proof;

import org.jspecify.annotations.NullMarked;
