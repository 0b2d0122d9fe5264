@NullMarked
package dev.windlass.internal.store.namespace;

import org.jspecify.annotations.NullMarked;
