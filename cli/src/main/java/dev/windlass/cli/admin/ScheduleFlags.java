package dev.windlass.cli.admin;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.ScheduleInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** A schedule's fields. */
final class ScheduleFlags extends Flags {
    private static final List<String> TIMINGS = List.of("cron", "every", "after");
    private static final List<String> LIMITS = List.of("startWithin", "expectSuccessWithin");

    @Option(names = "--queue", paramLabel = "QUEUE", description = "The queue of its runs.")
    String queue;

    @Option(names = "--payload", paramLabel = "PAYLOAD", description = "Any JSON value. Default: {}.")
    String payload;

    @Option(names = "--cron", paramLabel = "EXPRESSION", description = "Fires at these times.")
    String cron;

    @Option(names = "--every", paramLabel = "DURATION", description = "Fires at a fixed rate.")
    String every;

    @Option(names = "--after", paramLabel = "DURATION", description = "Fires this long after the last run ends.")
    String after;

    @Option(names = "--zone", paramLabel = "ZONE", description = "An IANA zone. Default: UTC.")
    String zone;

    @Option(
            names = "--overlap",
            paramLabel = "RULE",
            description = "If an earlier run has not ended: skip (the default), wait, replace or allow.")
    String overlap;

    @Option(names = "--missed", paramLabel = "RULE", description = "After downtime: once (the default), all or skip.")
    String missed;

    @Option(
            names = "--start-within",
            paramLabel = "DURATION",
            description = "No attempt starts later than this after its tick, or none.")
    String startWithin;

    @Option(
            names = "--expect-success-within",
            paramLabel = "DURATION",
            description = "Alerts if a tick has no success by then, or none.")
    String expectSuccessWithin;

    /** The schedule as it is now, if there is one, with the given fields changed. */
    Schedule read(String id, @Nullable ScheduleInfo current) {
        ObjectNode given = given();
        ObjectNode fields = current == null ? given.objectNode() : fieldsOf(current);
        if (TIMINGS.stream().anyMatch(given::has)) {
            fields.remove(TIMINGS);
        }
        fields.setAll(given);
        if (given.has("payload")) {
            fields.putRawValue("payload", new RawValue(payload(payload).text()));
        }
        LIMITS.stream()
                .filter(name -> new JsonField(name, fields.path(name)).is("none"))
                .forEach(fields::remove);
        return Schedule.read(id, Json.bytes(fields));
    }

    private ObjectNode fieldsOf(ScheduleInfo current) {
        ObjectNode fields = Json.mapper().createObjectNode();
        return fields.put("queue", current.queue())
                .putRawValue("payload", new RawValue(current.payload().text()))
                .put("cron", current.cron())
                .putPOJO("every", current.every())
                .putPOJO("after", current.after())
                .put("zone", current.zone())
                .putPOJO("overlap", current.overlap())
                .putPOJO("missed", current.missed())
                .putPOJO("startWithin", current.startWithin())
                .putPOJO("expectSuccessWithin", current.expectSuccessWithin());
    }
}
