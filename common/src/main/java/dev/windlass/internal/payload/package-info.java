@NullMarked
package dev.windlass.internal.payload;

import org.jspecify.annotations.NullMarked;
