package dev.windlass.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.cron.Cron;
import dev.windlass.error.InvalidInputException;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.support.CronExpression;

class SpringCronAgreementTest {
    private static final List<String> MONTH_DAYS = List.of("*", "?", "1-7", "15", "*/2", "1-31", "L");
    private static final List<String> WEEKDAYS = List.of(
            "*", "?", "TUE", "MON-FRI", "0", "7", "1-5", "0-7", "*/2", "*/3", "1/2", "2/2", "0/2", "SUN/2", "SUN-THU",
            "SUN-SUN", "SAT,SUN", "TUE#1", "FRIL");

    @Test
    void acceptedSixFieldExpressionsFireOnTheSameDaysAsInSpring() {
        List<String> accepted = MONTH_DAYS.stream()
                .flatMap(monthDays -> WEEKDAYS.stream().map(weekdays -> "0 30 6 " + monthDays + " * " + weekdays))
                .filter(SpringCronAgreementTest::isAccepted)
                .toList();

        assertThat(accepted).contains("0 30 6 ? * TUE#1", "0 30 6 * * 1-5", "0 30 6 */2 * TUE", "0 30 6 * * 2/2");
        assertThat(accepted).allSatisfy(expression -> {
            Cron cron = Cron.of(expression);
            assertThat(listTicks(time -> cron.next(time.toInstant()).orElseThrow()))
                    .isEqualTo(listTicks(CronExpression.parse(expression)::next));
        });
    }

    private static boolean isAccepted(String expression) {
        try {
            Cron.of(expression).checkUnambiguous();
            return true;
        } catch (InvalidInputException e) {
            return false;
        }
    }

    private static List<ZonedDateTime> listTicks(UnaryOperator<ZonedDateTime> findNext) {
        return Stream.iterate(ZonedDateTime.parse("2027-01-01T00:00:00Z[UTC]"), findNext)
                .limit(15)
                .toList();
    }
}
