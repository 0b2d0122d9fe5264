@NullMarked
package dev.windlass.internal.util;

import org.jspecify.annotations.NullMarked;
