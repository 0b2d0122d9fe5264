/** Implements the public operations on jobs and dead jobs. */
@NullMarked
package dev.windlass.internal.client.job;

import org.jspecify.annotations.NullMarked;
