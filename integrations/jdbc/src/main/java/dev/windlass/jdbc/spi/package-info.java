/** What the {@code windlass} command needs from this module. It is not API for applications. */
@NullMarked
package dev.windlass.jdbc.spi;

import org.jspecify.annotations.NullMarked;
