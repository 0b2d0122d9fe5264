package dev.windlass.internal.store.schedule;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.cron.Cron;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.Schedules;
import dev.windlass.testing.Namespace;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DeclarationTest {
    private static final JsonText EDITED = JsonText.parse("\"edited\"");
    private static final String LEGACY_PAYLOAD = "{\"tags\":[\"b\",\"a,\\\":\"],\"limit\":1}";

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();
    private final Schedules schedules = windlass.schedules();

    @Test
    void reorderedMembersDoNotUndoAnEdit() {
        windlass.schedule(createSchedule(JsonText.parse("{\"a\":1,\"b\":2}")));
        schedules.set(createSchedule(EDITED));

        assertThat(schedules.declare(createSchedule(JsonText.parse("{\"b\":2,\"a\":1}")), null))
                .isFalse();
        assertThat(schedules.get("s").payload()).isEqualTo(EDITED);
    }

    @Test
    void equalPayloadDoesNotUndoAnEditOfALegacyDeclaration() {
        storeLegacyDeclaration(createSchedule(JsonText.parse(LEGACY_PAYLOAD)));
        schedules.set(createSchedule(EDITED));

        assertThat(schedules.declare(createSchedule(createPayload(1)), null)).isFalse();
        assertThat(schedules.get("s").payload()).isEqualTo(EDITED);
        assertThat(schedules.declare(createSchedule(createPayload(2)), null)).isTrue();
    }

    @Test
    void equalPayloadDoesNotReviveADeletedLegacyDeclaration() {
        storeLegacyDeclaration(createSchedule(JsonText.parse(LEGACY_PAYLOAD)));
        schedules.delete("s");

        assertThat(schedules.declare(createSchedule(createPayload(1)), null)).isFalse();
        assertThat(schedules.stream()).isEmpty();
    }

    @Test
    void changedPayloadReplacesAnEditOfALegacyDeclaration() {
        storeLegacyDeclaration(createSchedule(JsonText.parse(LEGACY_PAYLOAD)));
        schedules.set(createSchedule(EDITED));

        assertThat(schedules.declare(createSchedule(createPayload(2)), null)).isTrue();
        assertThat(schedules.get("s").payload().text()).contains("\"limit\":2");
    }

    @Test
    void editStaysIfALegacyPayloadHasTooManyOrderingsToCompare() {
        List<Integer> numbers = IntStream.range(0, 20).boxed().toList();
        storeLegacyDeclaration(createSchedule(numbers.reversed()));
        schedules.set(createSchedule(EDITED));

        assertThat(schedules.declare(createSchedule(new TreeSet<>(numbers)), null))
                .isFalse();
        assertThat(schedules.get("s").payload()).isEqualTo(EDITED);
    }

    @Test
    void onlyANewCronExpressionMustBeUnambiguous() {
        Schedule ambiguous = Schedule.of("s", Cron.of("0 30 6 1-7 * TUE"), NewJob.of("report", 1));
        assertThatThrownBy(() -> windlass.schedule(ambiguous)).hasMessageContaining("TUE#1");
        assertThatThrownBy(() -> schedules.set(ambiguous)).hasMessageContaining("TUE#1");

        storeLegacyDeclaration(ambiguous);
        windlass.schedule(ambiguous);
        assertThat(schedules.set(ambiguous.payload(2)).next())
                .extracting(OffsetDateTime::getDayOfMonth)
                .containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void undeclaredScheduleIsCreatedByItsNextDeclaration() {
        windlass.schedule(createSchedule(1));

        assertThat(schedules.undeclare("s")).isTrue();
        assertThat(schedules.stream()).isEmpty();
        assertThat(schedules.declare(createSchedule(1), null)).isTrue();
    }

    @Test
    void undeclareKeepsAScheduleThatWasNeverDeclared() {
        schedules.set(createSchedule(1));

        assertThat(schedules.undeclare("s")).isFalse();
        assertThat(schedules.stream()).hasSize(1);
    }

    @Test
    void restoresADeclaredScheduleAfterDataLoss() {
        LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
        Windlass client = namespace.connect(redis.url(), options -> options);
        client.schedule(createSchedule(1));
        redis.command("FLUSHALL");

        await().atMost(ofSeconds(60)).until(() -> client.schedules().stream().count() == 1);
    }

    private static Schedule createSchedule(Object payload) {
        return Schedule.every("s", ofHours(1), NewJob.of("report", payload));
    }

    private static Map<String, Object> createPayload(int limit) {
        return new TreeMap<>(Map.of("limit", limit, "tags", new TreeSet<>(List.of("a,\":", "b"))));
    }

    /** Stores a declaration as format 1 first did: with no order-independent digest, and no check of the cron dialect. */
    private void storeLegacyDeclaration(Schedule schedule) {
        RedisClientRuntime runtime = RedisClientRuntime.of(windlass.runtime());
        ScheduleDefinition definition = ScheduleDefinition.of(schedule, runtime.codec(), runtime.cipher());
        Map<String, String> digests =
                new HashMap<>(DeclarationDigests.of(definition, null).digestByField());
        digests.remove("payloadValue");
        ScheduleChanges changes = new ScheduleChanges(runtime.redis());
        assertThat(changes.tryPut(changes.readSnapshot("s"), definition, null, new DeclarationDigests(digests, null)))
                .isTrue();
    }
}
