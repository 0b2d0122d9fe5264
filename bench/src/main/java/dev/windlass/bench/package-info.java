/** Measures Windlass beside other queues, and on the inputs that should not slow it. */
@NullMarked
package dev.windlass.bench;

import org.jspecify.annotations.NullMarked;
