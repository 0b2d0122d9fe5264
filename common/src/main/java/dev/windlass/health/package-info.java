/** Whether a process is doing its work, and the supervised loop that background work runs in. */
@NullMarked
package dev.windlass.health;

import org.jspecify.annotations.NullMarked;
