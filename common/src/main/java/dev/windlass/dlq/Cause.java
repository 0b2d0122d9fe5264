package dev.windlass.dlq;

/**
 * The dead jobs of one queue that died alike.
 *
 * @param cause their error's first line with ids and numbers masked, or else their reason. A filter can choose by it
 */
public record Cause(String queue, String cause, long count) {}
