/** Tests for jobs: {@link dev.windlass.testkit.TestJob} needs no Redis, and {@link dev.windlass.testkit.TestWindlass} has a real one. */
@NullMarked
package dev.windlass.testkit;

import org.jspecify.annotations.NullMarked;
