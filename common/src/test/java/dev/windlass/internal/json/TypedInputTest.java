package dev.windlass.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.internal.text.Numbers;
import dev.windlass.job.JobFilter;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.Rate;
import dev.windlass.retry.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values as people type or paste them: each is either read correctly or rejected with its cause. */
class TypedInputTest {
    private static JsonField toField(String name, String text) {
        return new JsonField(name, Json.mapper().getNodeFactory().stringNode(text));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2027-01-08                           | 2027-01-08T00:00:00Z
            8 Jan 2027                           | 2027-01-08T00:00:00Z
            2027-01-08t13:02z                    | 2027-01-08T13:02:00Z
            2027-01-08 13:02:29.120 UTC          | 2027-01-08T13:02:29.120Z
            2027-01-08 13:02:29 +0300            | 2027-01-08T10:02:29Z
            Fri 8 Jan 2027, 13:02:29 +03:00      | 2027-01-08T10:02:29Z
            Fri, 08 Jan 2027 13:02:29 GMT        | 2027-01-08T13:02:29Z
            2027-01-08\u00a013:02 UTC-5\u00a0    | 2027-01-08T18:02:00Z
            """)
    void parsesUnambiguousTimes(String text, Instant expected) {
        assertThat(Durations.parseTime("runAt", text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "01/02/2027",
                "2027-01-08 13:02",
                "2027-02-30",
                "Mon 8 Jan 2027",
                "2027-01-08 13:02 CST",
                "2027-01-08 25:00Z"
            })
    void rejectsAmbiguousOrImpossibleTimes(String text) {
        assertThatThrownBy(() -> Durations.parseTime("runAt", text))
                .hasMessageStartingWith("runAt: expected a time with an offset");
    }

    @Test
    void resolvesALocalTimeInTheGivenZoneUnlessAClockChangeMakesItAmbiguous() {
        ZoneId berlin = ZoneId.of("Europe/Berlin");

        assertThat(Durations.parseTime("from", "2027-01-08 09:00", berlin)).isEqualTo("2027-01-08T08:00:00Z");
        assertThatThrownBy(() -> Durations.parseTime("from", "2027-10-31 02:30", berlin))
                .hasMessageContaining("occurs twice");
        assertThatThrownBy(() -> Durations.parseTime("from", "2027-03-28 02:30", berlin))
                .hasMessageContaining("does not exist");
    }

    @Test
    void readsADateInAFilterAsThatWholeDay() {
        JobFilter filter = JobFilter.parse(Map.of("since", "2027-01-08", "until", "2027-01-08"), Instant.EPOCH);

        assertThat(filter.since()).isEqualTo("2027-01-08T00:00:00Z");
        assertThat(filter.until()).isEqualTo("2027-01-08T23:59:59.999Z");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"50/sec|50/1s", "100/MIN|100/1m", "10,000 per hour|10000/1h", "5 / 2 days|5/2d"})
    void parsesRates(String text, String expected) {
        assertThat(Rate.parse("rate", text)).hasToString(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,5", "0,500", "10.000", "1,0000", "1,000 000", ""})
    void rejectsAmbiguousIntegers(String text) {
        assertThatThrownBy(() -> Numbers.parseInteger("maxWaiting", text))
                .hasMessageStartingWith("maxWaiting: expected a whole number");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1s 30s", "30s 1m", "2 months"})
    void rejectsADurationWithRepeatedAscendingOrUnknownUnits(String text) {
        assertThatThrownBy(() -> Durations.parse("delay", text)).hasMessageStartingWith("delay: expected a duration");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1s 30s         | ["1s","30s"]
            1 sec 5 min    | ["1s","5m"]
            1m30s          | ["1m30s"]
            1m 30s, 5m     | ["1m30s","5m"]
            """)
    void parsesBackoffWaits(String text, String expectedJson) {
        assertThat(Json.text(readBackoff(text))).isEqualTo(expectedJson);
    }

    @Test
    void rejectsABackoffThatIsEitherOneWaitOrTwo() {
        assertThatThrownBy(() -> readBackoff("1m 30s"))
                .hasMessage("backoff: \"1m 30s\" is ambiguous; write \"1m30s\" for one wait, or \"1m, 30s\" for two");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"500|500|P7D", "\"20,000\"|20000|P7D", "\"30d\"|10000|P30D"})
    void readsHistoryAsAJobCountOrAnAge(String json, int expectedMaxJobs, Duration expectedMaxAge) {
        QueueSettings settings = QueueSettings.fromJson(Json.tree("{\"history\": " + json + "}"));

        assertThat(settings.history())
                .isEqualTo(new History(expectedMaxAge, expectedMaxJobs, History.DEFAULT.maxBytes()));
    }

    private static Backoff readBackoff(String text) {
        JsonField field = toField("backoff", text);
        return field.within(() -> Backoff.fromJson(field.node()));
    }
}
