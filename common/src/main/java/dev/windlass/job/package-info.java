/** Jobs: what they are, enqueueing them, finding them and changing them. */
@NullMarked
package dev.windlass.job;

import org.jspecify.annotations.NullMarked;
