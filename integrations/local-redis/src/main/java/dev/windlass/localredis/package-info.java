/** Real Redis servers for development and tests, and ways to make them fail. */
@NullMarked
package dev.windlass.localredis;

import org.jspecify.annotations.NullMarked;
