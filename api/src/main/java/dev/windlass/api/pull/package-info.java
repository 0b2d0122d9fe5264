/** The routes through which workers claim jobs and report on them. */
@NullMarked
package dev.windlass.api.pull;

import org.jspecify.annotations.NullMarked;
