/** Claims and reports of pull workers, whose jobs each have a lease of their own. */
@NullMarked
package dev.windlass.internal.store.pull;

import org.jspecify.annotations.NullMarked;
