/** What a command reads and prints, and how it ends. */
@NullMarked
package dev.windlass.cli.output;

import org.jspecify.annotations.NullMarked;
