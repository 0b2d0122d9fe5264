/** Runs jobs. Start at {@link dev.windlass.worker.Worker}. */
@NullMarked
package dev.windlass.worker;

import org.jspecify.annotations.NullMarked;
