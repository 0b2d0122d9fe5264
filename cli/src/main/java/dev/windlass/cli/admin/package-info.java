/** The commands that read or change what is stored, a class for each noun. */
@NullMarked
package dev.windlass.cli.admin;

import org.jspecify.annotations.NullMarked;
