/** The event loop, as a loop handler sees it. */
@NullMarked
package dev.windlass.worker.loop;

import org.jspecify.annotations.NullMarked;
