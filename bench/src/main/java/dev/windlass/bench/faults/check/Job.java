package dev.windlass.bench.faults.check;

import dev.windlass.bench.faults.handlers.Kind;

/** A job as its sender knows it, whatever id the queue gives it. */
public record Job(Kind kind, long number) {
    @Override
    public String toString() {
        return kind.queue() + " " + number;
    }
}
