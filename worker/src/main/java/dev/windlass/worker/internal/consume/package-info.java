/** Claims each queue's jobs, supervises their attempts and reports them. State here belongs to the event loop. */
@NullMarked
package dev.windlass.worker.internal.consume;

import org.jspecify.annotations.NullMarked;
