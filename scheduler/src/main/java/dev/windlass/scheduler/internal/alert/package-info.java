/** The cache of findings and the rate limit of alert channels. */
@NullMarked
package dev.windlass.scheduler.internal.alert;

import org.jspecify.annotations.NullMarked;
