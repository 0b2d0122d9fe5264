/** The queues under test. Each runs in a process of its own and follows {@code ContestantProtocol}. */
@NullMarked
package dev.windlass.bench.contestant;

import org.jspecify.annotations.NullMarked;
