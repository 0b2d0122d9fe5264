/** A bounded record of who changed what. */
@NullMarked
package dev.windlass.audit;

import org.jspecify.annotations.NullMarked;
