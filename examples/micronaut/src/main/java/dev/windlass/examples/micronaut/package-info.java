/** Windlass in a Micronaut application: one factory, and handlers as beans. */
@NullMarked
package dev.windlass.examples.micronaut;

import org.jspecify.annotations.NullMarked;
