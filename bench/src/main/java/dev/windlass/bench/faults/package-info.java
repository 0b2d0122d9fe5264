/** The fault run: real processes and real Redis servers under load, broken in a seeded sequence. */
@NullMarked
package dev.windlass.bench.faults;

import org.jspecify.annotations.NullMarked;
