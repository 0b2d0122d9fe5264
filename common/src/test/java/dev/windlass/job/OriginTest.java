package dev.windlass.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.TooLargeException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OriginTest {
    private static final String IDS = "a".repeat(32) + "-" + "b".repeat(16);

    @ParameterizedTest
    @CsvSource({
        "00-IDS-01,00-IDS-01",
        "01-IDS-01,00-IDS-01",
        "cc-IDS-fd-future,00-IDS-01",
        "00-IDS-01-x,",
        "ff-IDS-01,",
        "cc-IDS-01x,"
    })
    void propagatesALaterTraceparentVersionAsVersion00(String header, String expected) {
        assertThat(Origin.NONE.trace(header.replace("IDS", IDS), null).traceparent())
                .isEqualTo(expected == null ? null : expected.replace("IDS", IDS));
    }

    @Test
    void rejectsAttributesThatDoNotFitARecordHeader() {
        assertThatThrownBy(() -> Origin.NONE.attributes(Map.of("name", "é".repeat(25_000))))
                .isInstanceOf(TooLargeException.class)
                .hasMessageContaining("48 KiB");
    }
}
