@NullMarked
package dev.windlass.api.rest;

import org.jspecify.annotations.NullMarked;
