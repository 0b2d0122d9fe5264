/** What an application writes to run jobs, and what a running attempt offers it. */
@NullMarked
package dev.windlass.worker.handler;

import org.jspecify.annotations.NullMarked;
