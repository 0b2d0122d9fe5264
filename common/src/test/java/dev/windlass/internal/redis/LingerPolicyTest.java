package dev.windlass.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LingerPolicyTest {
    private static final long MILLISECOND_NANOS = 1_000_000;

    private final LingerPolicy policy = new LingerPolicy();

    private long countLingers(int callCount, int itemCount, long elapsedNanos) {
        return IntStream.range(0, callCount)
                .filter(_ -> policy.recordCall(itemCount, elapsedNanos) > 0)
                .count();
    }

    @Test
    void lingersWhenEveryCallIsSlow() {
        assertThat(countLingers(100, 32, MILLISECOND_NANOS)).isBetween(90L, 99L);
    }

    @Test
    void neverLingersForAFewCallers() {
        assertThat(countLingers(100, 7, MILLISECOND_NANOS)).isZero();
    }

    @Test
    void doesNotLingerWhenOnlyLargeCallsAreSlow() {
        policy.recordCall(1, MILLISECOND_NANOS / 10);

        assertThat(countLingers(100, 32, MILLISECOND_NANOS)).isZero();
    }

    @Test
    void stopsLingeringOnceAProbeIsFast() {
        countLingers(32, 32, MILLISECOND_NANOS);
        assertThat(policy.isProbeDue()).isTrue();

        policy.recordCall(1, MILLISECOND_NANOS / 10);

        assertThat(policy.isProbeDue()).isFalse();
        assertThat(countLingers(100, 32, MILLISECOND_NANOS)).isZero();
    }

    @Test
    void followsARiseInLatency() {
        policy.recordCall(1, MILLISECOND_NANOS / 10);
        countLingers(400, 32, 10 * MILLISECOND_NANOS);

        assertThat(policy.recordCall(32, 10 * MILLISECOND_NANOS)).isEqualTo(2 * MILLISECOND_NANOS);
    }
}
