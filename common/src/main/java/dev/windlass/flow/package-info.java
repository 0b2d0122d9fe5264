/** Declared flows: graphs of jobs, batches and signals that need no handler of their own. */
@NullMarked
package dev.windlass.flow;

import org.jspecify.annotations.NullMarked;
