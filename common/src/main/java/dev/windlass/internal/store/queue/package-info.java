@NullMarked
package dev.windlass.internal.store.queue;

import org.jspecify.annotations.NullMarked;
