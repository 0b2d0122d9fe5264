/** Cron expressions: reading them, finding their ticks in a time zone, and saying them in English. */
@NullMarked
package dev.windlass.cron;

import org.jspecify.annotations.NullMarked;
