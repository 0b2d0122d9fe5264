package dev.windlass.cron;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * * * *        | UTC                 | 2027-12-31T23:59:59Z   | 2028-01-01T00:00Z
            @YEARLY            | UTC                 | 2027-01-01T00:00Z      | 2028-01-01T00:00Z
            */60 */24 * * *    | UTC                 | 2027-01-01T00:00Z      | 2027-01-02T00:00Z
            0 21-3/3 * * *     | UTC                 | 2027-01-01T03:00Z      | 2027-01-01T21:00Z
            0 0 * * FRI-TUE/2  | UTC                 | 2027-01-01T00:00Z      | 2027-01-03T00:00Z
            0 0 * * MON/2      | UTC                 | 2027-01-01T00:00Z      | 2027-01-04T00:00Z
            0 0 0 ? * fri#5 *  | UTC                 | 2027-01-29T00:00Z      | 2027-04-30T00:00Z
            0 0 29 2 *         | UTC                 | 2096-02-29T00:00Z      | 2104-02-29T00:00Z
            0 0 29 2 */7       | UTC                 | 2088-02-29T00:00Z      | 2128-02-29T00:00Z
            0 0 30 2 MON       | UTC                 | 2027-02-22T00:00Z      | 2028-02-07T00:00Z
            0 0 1W * *         | UTC                 | 2027-04-01T00:00Z      | 2027-05-03T00:00Z
            0 0 31W * *        | UTC                 | 2027-08-31T00:00Z      | 2027-10-29T00:00Z
            0 0 L-30 * *       | UTC                 | 2027-01-01T00:00Z      | 2027-03-01T00:00Z
            0 12 * * *         | Pacific/Apia        | 2011-12-29T12:00-10:00 | 2011-12-31T00:00+14:00
            10 2 * * *         | Australia/Lord_Howe | 2024-10-05T02:10+10:30 | 2024-10-06T02:30+11:00
            @daily             | America/Havana      | 2024-11-03T00:00-04:00 | 2024-11-04T00:00-05:00
            @hourly            | America/Havana      | 2024-11-03T00:00-04:00 | 2024-11-03T00:00-05:00
            """)
    void nextAndPreviousLeadFromOneTickToTheOther(
            String expression, String zone, OffsetDateTime earlier, OffsetDateTime later) {
        Cron cron = Cron.of(expression, Cron.zone(zone));
        ZonedDateTime first = earlier.atZoneSameInstant(cron.zone());
        ZonedDateTime second = later.atZoneSameInstant(cron.zone());

        assertThat(cron.next(earlier.toInstant())).contains(second);
        assertThat(cron.next(later.toInstant().minusNanos(1))).contains(second);
        assertThat(cron.previous(later.toInstant())).contains(second);
        assertThat(cron.previous(later.toInstant().minusNanos(1))).contains(first);
    }

    @Test
    void theEndsOfTimeGiveAnswersAndNotExceptions() {
        Cron cron = Cron.of("@yearly", Cron.zone("America/Chicago"));

        assertThat(cron.next(Instant.MAX)).isEmpty();
        assertThat(cron.previous(Instant.MIN)).isEmpty();
        assertThat(cron.next(Instant.MIN).map(ZonedDateTime::getYear)).contains(1);
        assertThat(cron.previous(Instant.MAX).map(ZonedDateTime::getYear)).contains(9999);
        assertThat(cron.describeClockChanges(Instant.MAX)).contains("does not affect");
    }

    @Test
    void blanksAndTheSpellingOfUtcDoNotMakeAnotherCron() {
        Cron pasted = Cron.of("\uFEFF 0\t3  *\u00A0* mon\r\n", ZoneOffset.UTC);

        assertThat(pasted)
                .isEqualTo(Cron.of("0 3 * * mon"))
                .hasSameHashCodeAs(Cron.of("0 3 * * mon"))
                .isNotEqualTo(Cron.of("0 4 * * mon"))
                .isNotEqualTo(Cron.of("0 3 * * mon", Cron.zone("Asia/Tokyo")))
                .hasToString("0 3 * * mon (UTC)");
        assertThat(pasted.expression()).isEqualTo("0 3 * * mon");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * * * *             | Every second
            * * * * *               | Every minute
            17 * * * *              | At minute 17 of every hour
            */7 * * * *             | Every 7 minutes from minute 0 to 56 of every hour
            0 */2 * * *             | Every 2 hours
            30 1-23/2 * * *         | Every 2 hours from 01:30 to 23:30
            0 9-17 * * 1-5          | Every hour from 09:00 to 17:00, Monday to Friday
            */5 22-2 * * *          | Every 5 minutes from 00:00 to 02:55 and from 22:00 to 23:55
            */5 1,5,9 * * *         | Every 5 minutes, only in hours 1, 5 and 9
            20 * * * * *            | At second 20 of every minute
            */5 0 * * * *           | Every 5 seconds during minute 0 of every hour
            30 */5 * * * *          | At second 30 of every 5th minute
            15 30 4 * * 6,0         | At 04:30:15, on Saturday and Sunday
            0 0 * NOV-FEB *         | At 00:00, every day in November to February
            0 0 1-7,22,L */3 *      | At 00:00, on the 1st to the 7th, the 22nd and the last day of January, April, July and October
            0 0 13 * 0-7            | At 00:00, every day
            0 0 * * MON,WED,FRI#1   | At 00:00, on Monday and Wednesday and on the first Friday of every month
            """)
    void saysAnExpressionInEnglish(String expression, String english) {
        assertThat(Cron.of(expression).describe()).isEqualTo(english);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *    | the 02:30 run moves to 03:00 | the 02:30 run happens once, before the change
            0 2,3 * * *   | the 02:00 run and the 03:00 run become one, at 03:00 | the 02:00 run happens once, before the change
            0,30 2 * 3 *  | the 2 runs from 02:00 to 02:30 become one, at 03:00 | this schedule is not affected
            */15 * * * *  | the 4 runs from 02:00 to 02:45 are left out, as the clock skips that time | the 4 runs from 02:00 to 02:45 each happen twice, before and after the change
            """)
    void saysWhatEachClockChangeDoes(String expression, String spring, String autumn) {
        assertThat(clockChanges(expression, "Europe/Berlin"))
                .isEqualTo("On 30 March 2025 clocks go forward from 02:00 to 03:00: " + spring
                        + ". On 26 October 2025 clocks go back from 03:00 to 02:00: " + autumn + ".");
    }

    @Test
    void saysWhenClockChangesDoNotMatter() {
        assertThat(clockChanges("30 2 * * MON-FRI", "Europe/Berlin"))
                .isEqualTo("Clocks in Europe/Berlin next change on 30 March 2025 and 26 October 2025,"
                        + " which does not affect this schedule.");
        assertThat(clockChanges("30 2 * * *", "Asia/Tokyo"))
                .isEqualTo("Asia/Tokyo has no clock changes ahead, so none affects this schedule.");
    }

    private static String clockChanges(String expression, String zone) {
        return Cron.of(expression, Cron.zone(zone)).describeClockChanges(Instant.parse("2025-01-01T00:00:00Z"));
    }
}
