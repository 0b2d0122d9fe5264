package dev.windlass.bench.contestant;

/** A contestant's response: the duration of the request, and the value that its operation defines. */
public record Response(double seconds, double value) {}
