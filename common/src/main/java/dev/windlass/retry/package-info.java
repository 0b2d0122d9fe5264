/** When a failed job runs again, and when it is given up. Nothing here touches Redis. */
@NullMarked
package dev.windlass.retry;

import org.jspecify.annotations.NullMarked;
