package dev.windlass.bench.soak;

/** Something that a process holds, with how far it may drift before that counts as growth. */
enum Measure {
    HEAP("heap after a collection, MiB", 1),
    BUFFERS("direct buffers, MiB", 2),
    THREADS("threads", 4),
    FILES("open files", 8),
    REDIS("memory, MiB", 0.5);

    final String title;
    final double drift;

    Measure(String title, double drift) {
        this.title = title;
        this.drift = drift;
    }
}
