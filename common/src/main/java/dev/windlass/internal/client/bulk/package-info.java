/** Selects, executes and resumes bulk changes. */
@NullMarked
package dev.windlass.internal.client.bulk;

import org.jspecify.annotations.NullMarked;
