/** The dead-letter queue: jobs that have used their attempts or cannot succeed. They stay until someone acts. */
@NullMarked
package dev.windlass.dlq;

import org.jspecify.annotations.NullMarked;
