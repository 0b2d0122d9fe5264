/** The descriptors of job options and queue settings, from which flags, form fields and properties are generated. */
@NullMarked
package dev.windlass.option;

import org.jspecify.annotations.NullMarked;
