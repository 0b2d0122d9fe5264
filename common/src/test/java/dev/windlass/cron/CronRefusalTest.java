package dev.windlass.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.InvalidInputException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronRefusalTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                     | or 6 with seconds first, got 0
            * * * *                | got 4 in "* * * *"
            60 * * * * *           | second: expected a number from 0 to 59, got "60"
            4294967301 * * * *     | minute: expected a number from 0 to 59, got "4294967301"
            +5 * * * *             | minute: expected a number from 0 to 59, got "+5"
            ? * * * *              | minute: expected a number from 0 to 59, got "?"
            */0 * * * *            | minute: expected a step from 1 to 60 after the /, got "*/0"
            1, * * * *             | minute: expected a value on each side of a comma
            \u0663 * * * *         | minute: expected plain ASCII digits, letters and signs, got "<U+0663>"
            0 0 * * \u017Fun       | day of week: expected plain ASCII
            0 0 0 * *              | day of month: expected a number from 1 to 31, got "0"
            0 0 1-5W * *           | day of month: expected one day before the W, such as 15W, got "1-5W"
            0 0 L-31 * *           | day of month: expected L, LW, or L-n with n up to 30, got "L-31"
            0 0 L-29 2 *           | "L-29" never comes in month "2"
            0 0 */31 * MON#2       | never comes in month "*" on day of week "MON#2"
            0 0 1 June *           | month: expected a number from 1 to 12 or a name from JAN to DEC, got "June"
            0 0 * * 8              | day of week: expected a number from 0 to 7 or a name from SUN to SAT, got "8"
            0 0 * * L              | such as FRIL
            0 0 * * MON#6          | a week from 1 to 5
            0 0 0 ? * 6#3 *        | write "FRI#3" if it comes from Quartz, or "SAT#3" if not
            0 0 0 ? * 7L           | write "SATL" if it comes from Quartz, or "SUNL" if not
            0 0 0 ? * 0            | write "SUN"
            0 0 0 ? * 0-7          | write "SUN-SAT"
            @every 5m              | use a schedule with "every"
            CRON_TZ=UTC 0 0 * * *  | remove "CRON_TZ=UTC"
            """)
    void aBadExpressionIsRefusedWithItsFieldAndValue(String expression, String problem) {
        assertThatThrownBy(() -> Cron.of(expression))
                .isInstanceOfSatisfying(
                        InvalidInputException.class, e -> assertThat(e.field()).isEqualTo("cron"))
                .hasMessageContaining(problem);
    }

    @Test
    void anExpressionThatItsZoneAlwaysSkipsIsRefused() {
        assertThatThrownBy(() -> Cron.of("*/5 2 * MAR SUNL", Cron.zone("Europe/Berlin")))
                .hasMessageContaining("never fires in Europe/Berlin");
    }

    @Test
    void veryLongTextIsRefusedWithoutBeingRepeated() {
        String text = "1,".repeat(1_000_000);

        assertThatThrownBy(() -> Cron.of(text)).hasMessageStartingWith("cron: expected at most 1000 characters");
        assertThatThrownBy(() -> Cron.zone(text)).message().startsWith("zone: ").hasSizeLessThan(200);
    }

    @Test
    void anyTextIsEitherUsableOrRefusedInPrintableWords() {
        String[] pieces = {"*", "?", "0", "1", "7", "31", "L", "W", "#", "-", "/", ",", "FEB", "sun", "\033", "\uD83D"};
        Random random = new Random(11);
        int accepted = 0;
        for (int round = 0; round < 10_000; round++) {
            StringBuilder text = new StringBuilder();
            for (int field = 5 + random.nextInt(2); field > 0; field--) {
                text.append(random.nextInt(3) > 0 ? " *" : " " + pieces[random.nextInt(pieces.length)]);
                while (random.nextInt(5) == 0) {
                    text.append(pieces[random.nextInt(pieces.length)]);
                }
            }
            try {
                Cron cron = Cron.of(text.toString());
                assertThat(cron.next(Instant.EPOCH)).isPresent();
                assertThat(cron.describe()).matches("(At|Every) [\\w ,:]+");
                accepted++;
            } catch (InvalidInputException e) {
                assertThat(e.getMessage()).matches("cron: [ -~]+");
            }
        }
        assertThat(accepted).isBetween(500, 9500);
    }

    @Test
    void aZoneIsFoundInAnyLetterCase() {
        assertThat(Cron.zone(" europe/ISTANBUL ")).isEqualTo(ZoneId.of("Europe/Istanbul"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            IST            | ambiguous abbreviation; name a place, such as Asia/Kolkata
            est            | America/New_York
            New York       | did you mean "America/New_York"?
            Europe/Lodnon  | did you mean "Europe/London"?
            Europe/Tokyo   | did you mean "Asia/Tokyo"?
            UTC+3          | did you mean "Etc/GMT-3"
            ''             | such as "Europe/Paris"
            """)
    void aBadZoneIsRefusedWithASuggestion(String name, String suggestion) {
        assertThatThrownBy(() -> Cron.zone(name))
                .isInstanceOfSatisfying(
                        InvalidInputException.class, e -> assertThat(e.field()).isEqualTo("zone"))
                .hasMessageContaining(suggestion);
    }

    @Test
    void aBareOffsetIsRefusedSinceItCouldNotBeReadBackByName() {
        assertThatThrownBy(() -> Cron.of("@daily", ZoneOffset.ofHours(-5))).hasMessageContaining("Etc/GMT+5");
    }
}
