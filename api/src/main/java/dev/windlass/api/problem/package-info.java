/** Refusals and failures, as RFC 9457 problems. */
@NullMarked
package dev.windlass.api.problem;

import org.jspecify.annotations.NullMarked;
