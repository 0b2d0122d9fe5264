/** Bulk changes and their selections, as stored in Redis. */
@NullMarked
package dev.windlass.internal.store.bulk;

import org.jspecify.annotations.NullMarked;
