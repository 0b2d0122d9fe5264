package dev.windlass.retry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.util.Ids;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class FailureTest {
    @Test
    void errorsThatDifferOnlyInTheirValuesShareACause() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            String error = "HTTP 503 for order %s of u%d@example.com: can't find \"%s\"\n\tat line %d"
                    .formatted(new UUID(random.nextLong(), random.nextLong()), random.nextInt(99), Ids.next(), round);

            assertThat(Failure.of(error).cause()).isEqualTo("HTTP 503 for order # of #: can't find #");
        }
    }

    @Test
    void anEmptyErrorHasACause() {
        assertThat(Failure.of(" \n").cause()).isEqualTo("no message");
    }

    /** A pattern that went over ten million characters more than once would outlast the test's timeout. */
    @Test
    void hostileTextIsCutBeforeItIsMatched() {
        for (String unit : List.of("a", "a.", "-", "'", " '", "a@", "😀")) {
            Failure failure = Failure.of(unit.repeat(10_000_000 / unit.length()));

            assertThat(failure.error()).hasSizeLessThanOrEqualTo(2001);
            assertThat(failure.cause())
                    .hasSizeLessThanOrEqualTo(161)
                    .isEqualTo(new String(failure.cause().getBytes(UTF_8), UTF_8));
        }
    }
}
