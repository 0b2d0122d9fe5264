package dev.windlass.bench;

import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The contestants of a table. Each starts when a row first needs it. */
final class Contestants implements AutoCloseable {
    private final Map<Library, Contestant> started = new EnumMap<>(Library.class);
    private final Settings settings;
    private final Function<Library, Contestant> factory;

    Contestants(Settings settings, Function<Library, Contestant> factory) {
        this.settings = settings;
        this.factory = factory;
    }

    /** Returns the contestants of those {@code libraries} that the settings include. */
    List<Contestant> select(Collection<Library> libraries) {
        return libraries.stream()
                .filter(settings::includesLibrary)
                .sorted()
                .map(library -> started.computeIfAbsent(library, factory))
                .toList();
    }

    @Override
    public void close() {
        started.values().forEach(Contestant::close);
    }
}
