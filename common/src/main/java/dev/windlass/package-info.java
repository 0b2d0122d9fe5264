/** The Windlass client. Start at {@link dev.windlass.Windlass}. */
@NullMarked
package dev.windlass;

import org.jspecify.annotations.NullMarked;
