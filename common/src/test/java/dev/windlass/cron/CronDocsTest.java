package dev.windlass.cron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CronDocsTest {
    @Test
    void expressionsMeanWhatTheManualSays() throws IOException {
        assertThat(rowsUnder("| Expression | Meaning |"))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(Cron.of(row.get(0)).describe()).isEqualTo(row.get(1)));
    }

    @Test
    void ticksAroundClockChangesAreThoseInTheManual() throws IOException {
        assertThat(rowsUnder("| Expression | After | Next two ticks |"))
                .isNotEmpty()
                .allSatisfy(row -> {
                    Cron cron = Cron.of(row.get(0), Cron.zone("Europe/Berlin"));
                    ZonedDateTime first = cron.next(
                                    OffsetDateTime.parse(row.get(1)).toInstant())
                            .orElseThrow();
                    ZonedDateTime second = cron.next(first.toInstant()).orElseThrow();
                    assertThat(first.toOffsetDateTime() + ", " + second.toOffsetDateTime())
                            .isEqualTo(row.get(2));
                });
    }

    @Test
    void refusalsReadAsInTheManual() throws IOException {
        assertThat(rowsUnder("| Expression | Error |"))
                .isNotEmpty()
                .allSatisfy(row -> assertThatThrownBy(() -> Cron.of(row.get(0)).checkUnambiguous())
                        .hasMessage(row.get(1)));
    }

    private static List<List<String>> rowsUnder(String header) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        boolean inTable = false;
        for (String line : Files.readAllLines(Path.of("../docs/cron.md"))) {
            inTable = line.equals(header) || (inTable && line.startsWith("|"));
            if (inTable && line.startsWith("| `")) {
                rows.add(List.of(
                        line.substring(2, line.length() - 2).replace("`", "").split(" \\| ", -1)));
            }
        }
        return rows;
    }
}
