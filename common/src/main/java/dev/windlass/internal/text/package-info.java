@NullMarked
package dev.windlass.internal.text;

import org.jspecify.annotations.NullMarked;
