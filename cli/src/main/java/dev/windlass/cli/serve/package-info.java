/** The commands that run a role until it is stopped, and the one that stores a file. */
@NullMarked
package dev.windlass.cli.serve;

import org.jspecify.annotations.NullMarked;
