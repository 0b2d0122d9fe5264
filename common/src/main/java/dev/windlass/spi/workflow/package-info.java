/** What a handler's workflow operations need of the store. It is for the Windlass modules, and may change in any release. */
@NullMarked
package dev.windlass.spi.workflow;

import org.jspecify.annotations.NullMarked;
