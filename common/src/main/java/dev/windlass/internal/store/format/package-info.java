@NullMarked
package dev.windlass.internal.store.format;

import org.jspecify.annotations.NullMarked;
