/** Every way in which a Windlass call can fail. */
@NullMarked
package dev.windlass.error;

import org.jspecify.annotations.NullMarked;
