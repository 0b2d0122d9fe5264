package dev.windlass.internal.client.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.check.Finding;
import dev.windlass.check.Severity;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSetting;
import dev.windlass.queue.QueueSettings;
import dev.windlass.series.Point;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrendChecksTest {
    @ParameterizedTest
    @CsvSource({
        // First and last minute with failures, counted back from now; failed and succeeded attempts in each.
        "4, 0, 10, 0, CRITICAL",
        "2, 0, 10, 10, WARNING",
        "4, 0, 10, 11,",
        "1, 0, 100, 0,",
        "3, 0, 1, 0,",
        "30, 5, 100, 0,"
    })
    void reportsOnlyAFailureRateThatIsHighAndLasting(
            int firstMinuteAgo, int lastMinuteAgo, long failed, long succeeded, @Nullable Severity expected) {
        List<Point> points = createPoints(minutesAgo -> minutesAgo <= firstMinuteAgo && minutesAgo >= lastMinuteAgo
                ? createPoint(minutesAgo, failed, succeeded, 0)
                : createPoint(minutesAgo, 0, 0, 0));

        assertThat(TrendChecks.checkFailureRate("mail", points).map(Finding::severity))
                .isEqualTo(Optional.ofNullable(expected));
    }

    @Test
    void reportsABacklogOnlyWhileItsWaitingTimeGrows() {
        List<Point> points = createPoints(minutesAgo -> createPoint(minutesAgo, 0, 1, 20));

        assertThat(TrendChecks.checkBacklogAge(createQueue(25, QueueSettings.NONE), points))
                .isPresent();
        assertThat(TrendChecks.checkBacklogAge(createQueue(15, QueueSettings.NONE), points))
                .isEmpty();
    }

    @Test
    void rateLimitedBacklogIsANoticeForItsFirstHour() {
        List<Point> points = createPoints(minutesAgo -> createPoint(minutesAgo, 0, 1, 0));
        QueueSettings limited = QueueSettings.NONE.withText(QueueSetting.RATE_LIMIT, "1/s");

        assertThat(Stream.of(59, 60)
                        .flatMap(
                                minutes -> TrendChecks.checkBacklogAge(createQueue(minutes, limited), points).stream()))
                .extracting(Finding::severity)
                .containsExactly(Severity.NOTICE, Severity.WARNING);
    }

    private static List<Point> createPoints(IntFunction<Point> byMinutesAgo) {
        return IntStream.range(0, 60).mapToObj(byMinutesAgo).toList().reversed();
    }

    private static Point createPoint(int minutesAgo, long failed, long succeeded, int waitMinutes) {
        double waitMillis = waitMinutes * 60_000.0;
        Instant at = Instant.EPOCH.minusSeconds(60L * minutesAgo);
        return new Point(at, failed + succeeded, succeeded, failed, 0, waitMillis, waitMillis, 0.0, 0.0);
    }

    private static QueueInfo createQueue(int oldestWaitingMinutes, QueueSettings settings) {
        return new QueueInfo(
                "mail",
                false,
                settings,
                1,
                oldestWaitingMinutes * 60_000L,
                new QueueInfo.Counts(0, 100, 0, 0, 0),
                new QueueInfo.Totals(100, 0, 0, 0, 0),
                null,
                null,
                null,
                0,
                0);
    }
}
