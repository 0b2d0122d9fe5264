package dev.windlass.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.job.JobOption;
import dev.windlass.job.JobOptions;
import dev.windlass.queue.QueueSetting;
import dev.windlass.queue.QueueSettings;
import dev.windlass.spi.JobReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OptionDescriptorTest {
    private static String getSampleText(OptionDescriptor descriptor) {
        return switch (descriptor.valueType()) {
            case INTEGER -> "7";
            case BOOLEAN -> "TRUE";
            case TEXT -> "replace";
            case DURATION -> "90s";
            case TIME -> "2030-01-02T03:04:05Z";
            case TEXT_LIST -> "a,b";
            case RATE -> "100/1m";
            case BACKOFF -> "1s,30s";
            case CIRCUIT_BREAKER -> "{\"probeInterval\": \"5s\"}";
            case HISTORY -> "{\"maxJobs\": 5}";
        };
    }

    @ParameterizedTest
    @EnumSource
    void aJobOptionRoundTripsThroughJson(JobOption option) {
        JobOptions options = JobOptions.NONE.withText(option, getSampleText(option));

        assertThat(options.asMap()).containsOnlyKeys(option);
        assertThat(JobReader.one("mail", Json.bytes(options.toJson())).options())
                .isEqualTo(options);
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"ON_DUPLICATE", "EXPIRES_IN"})
    void aJobOptionRoundTripsThroughTheStoredHeader(JobOption option) {
        JobOptions options = JobOptions.NONE.withText(option, getSampleText(option));

        assertThat(JobHeader.unpack(JobHeader.pack(options))).isEqualTo(options);
    }

    @ParameterizedTest
    @EnumSource
    void aQueueSettingRoundTripsThroughJson(QueueSetting setting) {
        QueueSettings settings = QueueSettings.NONE.withText(setting, getSampleText(setting));

        assertThat(settings.all()).isNotEqualTo(QueueSettings.NONE.all());
        assertThat(QueueSettings.parse(settings.toString())).isEqualTo(settings);
        assertThat(settings.withText(setting, "default").all()).isEqualTo(QueueSettings.NONE.all());
    }

    @Test
    void anErrorNamesTheOption() {
        assertThatThrownBy(() -> JobOptions.NONE.withText(JobOption.PRIORITY, "high"))
                .hasMessageStartingWith("priority: ");
        assertThatThrownBy(() -> QueueSettings.NONE.withText(QueueSetting.BACKOFF, "{"))
                .hasMessageStartingWith("backoff: ");
    }

    @Test
    void textIsReadAsUsersTypeIt() {
        QueueSettings settings = QueueSettings.NONE
                .withText(QueueSetting.MAX_WAITING, "10,000")
                .withText(QueueSetting.MAX_RUNNING, "None")
                .withText(QueueSetting.HISTORY, "500");

        assertThat(settings.maxWaiting()).contains(10_000);
        assertThat(settings.maxRunning()).isEmpty();
        assertThat(settings.history().maxJobs()).isEqualTo(500);
    }
}
