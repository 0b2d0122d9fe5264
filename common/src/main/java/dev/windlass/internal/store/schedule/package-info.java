/** The only callers of the schedule and leader-lock scripts. */
@NullMarked
package dev.windlass.internal.store.schedule;

import org.jspecify.annotations.NullMarked;
