/** The checks that yield findings. */
@NullMarked
package dev.windlass.internal.client.check;

import org.jspecify.annotations.NullMarked;
