/** What the handlers that call a service or start a program have in common. */
@NullMarked
package dev.windlass.worker.internal.external;

import org.jspecify.annotations.NullMarked;
