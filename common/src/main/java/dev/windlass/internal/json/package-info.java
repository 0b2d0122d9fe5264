/** Strict reading of what users write: JSON, durations and times, with errors that name the place and the fix. */
@NullMarked
package dev.windlass.internal.json;

import org.jspecify.annotations.NullMarked;
