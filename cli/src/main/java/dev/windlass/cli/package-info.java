/** The {@code windlass} command. */
@NullMarked
package dev.windlass.cli;

import org.jspecify.annotations.NullMarked;
