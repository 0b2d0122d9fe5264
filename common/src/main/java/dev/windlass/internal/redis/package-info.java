/** The one package that knows Lettuce: connections, scripts, resending, batching and wake-ups. */
@NullMarked
package dev.windlass.internal.redis;

import org.jspecify.annotations.NullMarked;
