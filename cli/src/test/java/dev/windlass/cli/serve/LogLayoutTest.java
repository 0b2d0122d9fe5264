package dev.windlass.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import dev.windlass.internal.json.Json;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LogLayoutTest {
    private static final String HOSTILE = "a\nERROR forged\u001b[2J\u009b\u202e";

    private final LoggingEvent event = new LoggingEvent(
            "",
            new LoggerContext().getLogger("a.B"),
            Level.WARN,
            HOSTILE,
            new IllegalStateException("outer", new IOException(HOSTILE)),
            null);

    @BeforeEach
    void addContext() {
        event.setMDCPropertyMap(Map.of("jobId", "mail_1", "user", HOSTILE));
    }

    @Test
    void textCannotForgeALineOrSteerATerminal() {
        String text = new LogLayout(LogLayout.Format.TEXT).doLayout(event);

        assertThat(text)
                .contains("WARN  B: a\\nERROR forged\\u001b[2J", "jobId=mail_1", "Caused by: java.io.IOException: a\\n")
                .doesNotContain("\u001b", "\u009b", "\u202e");
        assertThat(text.lines().skip(1)).isNotEmpty().allMatch(line -> line.startsWith("    "));
    }

    @Test
    void jsonIsOneSafeLineThatReadsBackExactly() {
        String line = new LogLayout(LogLayout.Format.JSON).doLayout(event);

        assertThat(line).hasLineCount(1).doesNotContain("\u001b", "\u009b", "\u202e");
        assertThat(Json.tree(line).get("message").stringValue()).isEqualTo(HOSTILE);
        assertThat(Json.tree(line).get("jobId").stringValue()).isEqualTo("mail_1");
        assertThat(Json.tree(line).get("stackTrace").stringValue()).contains("Caused by: java.io.IOException");
    }
}
