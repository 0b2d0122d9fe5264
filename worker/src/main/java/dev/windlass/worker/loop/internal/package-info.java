/** The event loop's thread, inbox, timers and watchdog. */
@NullMarked
package dev.windlass.worker.loop.internal;

import org.jspecify.annotations.NullMarked;
