/** What a client needs to connect to Redis, beyond its URL. */
@NullMarked
package dev.windlass.connection;

import org.jspecify.annotations.NullMarked;
