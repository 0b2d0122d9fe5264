/** Checks that the real roles stay within their memory, over time and under too much load. */
@NullMarked
package dev.windlass.bench.soak;

import org.jspecify.annotations.NullMarked;
