@NullMarked
package dev.windlass.internal.client;

import org.jspecify.annotations.NullMarked;
