@NullMarked
package dev.windlass.api.server;

import org.jspecify.annotations.NullMarked;
