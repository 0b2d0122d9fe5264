/** Tells people of findings as they appear, last and clear. */
@NullMarked
package dev.windlass.scheduler.alert;

import org.jspecify.annotations.NullMarked;
