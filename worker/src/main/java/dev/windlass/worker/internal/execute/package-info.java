/** Runs one attempt of a handler. Nothing here calls Redis. */
@NullMarked
package dev.windlass.worker.internal.execute;

import org.jspecify.annotations.NullMarked;
