/** Jobs that wait: their children, signals, timers and compensations. */
@NullMarked
package dev.windlass.workflow;

import org.jspecify.annotations.NullMarked;
