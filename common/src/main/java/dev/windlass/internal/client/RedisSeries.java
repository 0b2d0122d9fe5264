package dev.windlass.internal.client;

import dev.windlass.internal.json.Validation;
import dev.windlass.internal.store.queue.SeriesStore;
import dev.windlass.series.Chart;
import dev.windlass.series.Series;
import dev.windlass.series.Window;

/** Implements {@link Series}. */
public final class RedisSeries implements Series {
    private final SeriesStore store;

    public RedisSeries(SeriesStore store) {
        this.store = store;
    }

    @Override
    public Chart chart(Window window) {
        return store.readChart(null, window);
    }

    @Override
    public Chart chart(String queue, Window window) {
        return store.readChart(Validation.name("queue", queue), window);
    }
}
