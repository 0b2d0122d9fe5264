@NullMarked
package dev.windlass.api.webhook;

import org.jspecify.annotations.NullMarked;
