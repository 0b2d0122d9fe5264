package dev.windlass.api.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private final AtomicLong nanoTime = new AtomicLong();
    private final MemoryBudget budget = new MemoryBudget(1000, nanoTime::get);
    private final List<String> evicted = new ArrayList<>();

    private MemoryBudget.Reservation reserveIncomplete(String name, int bytes) {
        MemoryBudget.Reservation reservation = budget.createReservation();
        assertThat(reservation.tryGrow(bytes, bytes)).isTrue();
        reservation.markIncomplete(() -> evicted.add(name));
        return reservation;
    }

    @Test
    void evictsTheOldestLargerInputForASmallerMessage() {
        MemoryBudget.Reservation oldest = reserveIncomplete("oldest", 500);
        reserveIncomplete("newest", 500);
        assertThat(budget.createReservation().tryGrow(10, 10)).isTrue();
        assertThat(evicted).containsExactly("oldest");
        assertThat(budget.usedBytes()).isEqualTo(510);
        assertThat(oldest.tryGrow(1, 1)).isFalse();
    }

    @Test
    void evictsSmallerInputOnlyOnceItIsSlow() {
        reserveIncomplete("first", 500);
        reserveIncomplete("second", 500);
        assertThat(budget.createReservation().tryGrow(600, 600)).isFalse();
        assertThat(evicted).isEmpty();
        nanoTime.addAndGet(TimeUnit.SECONDS.toNanos(2));
        assertThat(budget.createReservation().tryGrow(600, 600)).isTrue();
        assertThat(evicted).containsExactly("first", "second");
    }

    @Test
    void evictsNothingIfTheEvictableInputIsInsufficient() {
        reserveIncomplete("complete", 900).markComplete();
        reserveIncomplete("incomplete", 100);
        nanoTime.addAndGet(TimeUnit.SECONDS.toNanos(2));
        assertThat(budget.createReservation().tryGrow(200, 200)).isFalse();
        assertThat(evicted).isEmpty();
        assertThat(budget.usedBytes()).isEqualTo(1000);
    }
}
