/** The templates, once the build has made classes of them. */
@NullMarked
package dev.windlass.api.dashboard.internal;

import org.jspecify.annotations.NullMarked;
