/** The handler that runs SQL statements, for scheduled database jobs. */
@NullMarked
package dev.windlass.jdbc.sql;

import org.jspecify.annotations.NullMarked;
