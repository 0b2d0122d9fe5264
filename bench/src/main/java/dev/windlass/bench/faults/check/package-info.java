/** Judges a fault run from what was sent, what handlers saw and what was broken. It never reads Redis. */
@NullMarked
package dev.windlass.bench.faults.check;

import org.jspecify.annotations.NullMarked;
