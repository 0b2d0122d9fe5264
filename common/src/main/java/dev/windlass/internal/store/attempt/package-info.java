/** The calls that a worker makes for its attempts: claims, reports, leases and attempt data. */
@NullMarked
package dev.windlass.internal.store.attempt;

import org.jspecify.annotations.NullMarked;
