/** The worker's interface to the other Windlass modules. It is not for applications, and may change in any release. */
@NullMarked
package dev.windlass.worker.spi;

import org.jspecify.annotations.NullMarked;
