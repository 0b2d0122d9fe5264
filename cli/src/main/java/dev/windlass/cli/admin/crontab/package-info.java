/** Turns a crontab into a {@code windlass.yaml}. */
@NullMarked
package dev.windlass.cli.admin.crontab;

import org.jspecify.annotations.NullMarked;
