/** What the HTTP API needs of the store to serve pull workers. It is for the Windlass modules, and may change in any release. */
@NullMarked
package dev.windlass.spi.pull;

import org.jspecify.annotations.NullMarked;
