/** JSON that is kept exactly as its writer sent it. */
@NullMarked
package dev.windlass.json;

import org.jspecify.annotations.NullMarked;
