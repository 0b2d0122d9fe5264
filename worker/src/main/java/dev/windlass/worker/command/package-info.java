/** Runs a queue's jobs by starting a program for each. */
@NullMarked
package dev.windlass.worker.command;

import org.jspecify.annotations.NullMarked;
