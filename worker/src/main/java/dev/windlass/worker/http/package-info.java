/** Runs a queue's jobs by posting them to a service. */
@NullMarked
package dev.windlass.worker.http;

import org.jspecify.annotations.NullMarked;
