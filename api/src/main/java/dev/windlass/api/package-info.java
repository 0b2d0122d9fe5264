/** The HTTP API: start at {@link dev.windlass.api.ApiServer}. */
@NullMarked
package dev.windlass.api;

import org.jspecify.annotations.NullMarked;
