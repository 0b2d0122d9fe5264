package dev.windlass.scheduler.internal.support;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjLongConsumer;

/** The earliest requested wake-up time of each queue. Its size is bounded by the queue count, whatever the message rate. */
public final class WakeupTimes {
    private final Map<String, Long> earliestByQueue = new ConcurrentHashMap<>();

    public void add(String queue, long time) {
        earliestByQueue.merge(queue, time, Math::min);
    }

    /** Removes each queue's time, and passes it to {@code consumer}. */
    public void drain(ObjLongConsumer<String> consumer) {
        for (String queue : List.copyOf(earliestByQueue.keySet())) {
            Long time = earliestByQueue.remove(queue);
            if (time != null) {
                consumer.accept(queue, time);
            }
        }
    }
}
