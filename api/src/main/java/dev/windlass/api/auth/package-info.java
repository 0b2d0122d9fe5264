@NullMarked
package dev.windlass.api.auth;

import org.jspecify.annotations.NullMarked;
