/** Small, whole programs that each show one use of Windlass. */
@NullMarked
package dev.windlass.examples;

import org.jspecify.annotations.NullMarked;
