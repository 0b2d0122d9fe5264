/** How jobs are encoded, stored, found and changed in Redis. */
@NullMarked
package dev.windlass.job.internal;

import org.jspecify.annotations.NullMarked;
