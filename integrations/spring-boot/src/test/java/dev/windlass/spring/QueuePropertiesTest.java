package dev.windlass.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.json.Json;
import dev.windlass.queue.QueueSetting;
import dev.windlass.queue.QueueSettings;
import dev.windlass.worker.handler.HandlerOptions;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class QueuePropertiesTest {
    @Test
    void bindsEverySpellingWithTheEnvironmentFirst() {
        var environment = ConfigurationPropertySource.from(new SystemEnvironmentPropertySource(
                "systemEnvironment", Map.of("WINDLASS_QUEUES_MAIL_MAXATTEMPTS", "3")));
        var file = new MapConfigurationPropertySource(Map.of(
                "windlass.queues.mail.max-attempts",
                9,
                "windlass.queues.mail.concurrency",
                4,
                "windlass.queues.mail.groupOrdered",
                true,
                "windlass.queues.mail.backoff.initial",
                "2s",
                "windlass.queues.mail.backoff.multiplier",
                1.5,
                "windlass.queues.mail.history.max-jobs",
                50,
                "windlass.queues[a.b].timeout",
                "none"));

        var queues = new Binder(environment, file)
                .bind("windlass", WindlassProperties.class)
                .get()
                .queues();
        HandlerOptions options = QueueProperties.applyTo(HandlerOptions.DEFAULT, queues.get("mail"));

        assertThat(queues).containsOnlyKeys("mail", "a.b");
        assertThat(options.concurrency()).isEqualTo(4);
        assertThat(options.settings()).isEqualTo(QueueSettings.parse("""
                {"maxAttempts": 3, "groupOrdered": true, "backoff": {"initial": "2s", "multiplier": 1.5},
                 "history": {"maxJobs": 50}}"""));
    }

    private static QueueSettings bindSettings(ConfigurationPropertySource source) {
        var properties =
                new Binder(source).bind("windlass", WindlassProperties.class).get();
        return QueueProperties.applyTo(
                        HandlerOptions.DEFAULT, properties.queues().get("mail"))
                .settings();
    }

    private static QueueSettings bindVariable(String name, String value) {
        return bindSettings(ConfigurationPropertySource.from(new SystemEnvironmentPropertySource(
                "systemEnvironment", Map.of("WINDLASS_QUEUES_MAIL_" + name, value))));
    }

    @ParameterizedTest
    @EnumSource(QueueSetting.class)
    void bindsEverySettingAsAPropertyAndAsAVariable(QueueSetting setting) {
        String value = switch (setting.valueType()) {
            case BOOLEAN -> "true";
            case RATE -> "7/1m";
            case DURATION, BACKOFF -> "7m";
            default -> "7";
        };
        QueueSettings expected = QueueSettings.fromJson(Json.mapper()
                .createObjectNode()
                .set(setting.jsonName(), setting.valueType().parseText("", value)));

        assertThat(bindSettings(new MapConfigurationPropertySource(
                        Map.of("windlass.queues.mail." + setting.kebabName(), value))))
                .isEqualTo(expected);
        assertThat(bindVariable(setting.kebabName().replace('-', '_').toUpperCase(Locale.ROOT), value))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HISTORY_MAXJOBS                      | 5  | {"history": {"maxJobs": 5}}
            HISTORY_MAX_JOBS                     | 5  | {"history": {"maxJobs": 5}}
            GROUP_CIRCUIT_BREAKER_PROBE_INTERVAL | 5s | {"groupCircuitBreaker": {"probeInterval": "5s"}}
            """)
    void bindsANestedFieldFromAVariable(String name, String value, String expectedJson) {
        assertThat(bindVariable(name, value)).isEqualTo(QueueSettings.parse(expectedJson));
    }

    @Test
    void bindsABackoffFromAYamlList() {
        var yaml = new MapConfigurationPropertySource(
                Map.of("windlass.queues.mail.backoff[0]", "1s", "windlass.queues.mail.backoff[1]", "5m"));

        assertThat(bindSettings(yaml)).isEqualTo(QueueSettings.parse("{\"backoff\": [\"1s\", \"5m\"]}"));
    }
}
