/** Starts and stops a worker, and runs its background tasks. */
@NullMarked
package dev.windlass.worker.internal.runtime;

import org.jspecify.annotations.NullMarked;
