package dev.windlass.worker.loop.internal;

import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** Pending timers, earliest first. Each knows its place, so removing one is O(log n), unlike in a PriorityQueue. */
final class TimerHeap {
    private final ArrayList<LoopTimer> heap = new ArrayList<>();
    private long added;
    private int foreground;
    private int peak;

    /** Adds a new timer, which fires after all earlier ones with its deadline. */
    void add(LoopTimer timer) {
        timer.order = added++;
        putBack(timer);
    }

    void putBack(LoopTimer timer) {
        if (timer.live()) {
            heap.add(timer);
            settle(timer, heap.size() - 1);
            foreground += weight(timer);
            peak = Math.max(peak, heap.size());
        }
    }

    void remove(LoopTimer timer) {
        if (timer.index == LoopTimer.NOT_IN_HEAP) {
            return;
        }
        LoopTimer last = heap.remove(heap.size() - 1);
        if (timer.index < heap.size()) {
            settle(last, timer.index);
        }
        timer.index = LoopTimer.NOT_IN_HEAP;
        foreground -= weight(timer);
        if (peak > 1_024 && heap.size() < peak / 4) {
            heap.trimToSize();
            peak = heap.size();
        }
    }

    @Nullable
    LoopTimer first() {
        return heap.isEmpty() ? null : heap.get(0);
    }

    @Nullable
    LoopTimer firstDueBy(long time) {
        LoopTimer first = first();
        return first != null && first.deadline - time <= 0 ? first : null;
    }

    boolean keepsLoopAlive() {
        return foreground > 0;
    }

    void clear() {
        while (!heap.isEmpty()) {
            remove(heap.get(heap.size() - 1));
        }
    }

    private static int weight(LoopTimer timer) {
        return timer.kind == LoopTimer.Kind.BACKGROUND ? 0 : 1;
    }

    /** Moves the hole at {@code start} up or down to where the timer belongs, and puts it there. */
    private void settle(LoopTimer timer, int start) {
        int hole = start;
        while (hole > 0 && timer.before(heap.get((hole - 1) / 2))) {
            int parent = (hole - 1) / 2;
            place(heap.get(parent), hole);
            hole = parent;
        }
        for (int child = 2 * hole + 1; child < heap.size(); child = 2 * hole + 1) {
            if (child + 1 < heap.size() && heap.get(child + 1).before(heap.get(child))) {
                child++;
            }
            if (!heap.get(child).before(timer)) {
                break;
            }
            place(heap.get(child), hole);
            hole = child;
        }
        place(timer, hole);
    }

    private void place(LoopTimer timer, int index) {
        heap.set(index, timer);
        timer.index = index;
    }
}
