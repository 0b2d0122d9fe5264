@NullMarked
package dev.windlass.internal.store.job;

import org.jspecify.annotations.NullMarked;
