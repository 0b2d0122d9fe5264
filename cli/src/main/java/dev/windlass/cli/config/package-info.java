/** Reads windlass.yaml. */
@NullMarked
package dev.windlass.cli.config;

import org.jspecify.annotations.NullMarked;
