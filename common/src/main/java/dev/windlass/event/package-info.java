/** Events: one publish makes one job in each queue that subscribes to its type. */
@NullMarked
package dev.windlass.event;

import org.jspecify.annotations.NullMarked;
