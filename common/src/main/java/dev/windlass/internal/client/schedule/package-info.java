/** Implements the public schedule API on the store. */
@NullMarked
package dev.windlass.internal.client.schedule;

import org.jspecify.annotations.NullMarked;
