/** The dashboard's pages. Its templates are in {@code src/main/jte}, and the public types here are what they show. */
@NullMarked
package dev.windlass.api.dashboard;

import org.jspecify.annotations.NullMarked;
