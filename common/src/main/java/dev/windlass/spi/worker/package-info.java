/** What a worker needs of the store. It is for the Windlass modules, and may change in any release. */
@NullMarked
package dev.windlass.spi.worker;

import org.jspecify.annotations.NullMarked;
