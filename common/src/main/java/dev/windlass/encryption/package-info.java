/** The keys that encrypt users' values in Redis and in SQL tables. */
@NullMarked
package dev.windlass.encryption;

import org.jspecify.annotations.NullMarked;
