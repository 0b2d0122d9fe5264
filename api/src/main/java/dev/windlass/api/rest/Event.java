package dev.windlass.api.rest;

import dev.windlass.api.server.Request;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.JobOptions;
import dev.windlass.json.JsonText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event that a request publishes. */
record Event(String type, JsonText payload, JobOptions options) {
    /** Reads a plain body, a CloudEvent or a batch of CloudEvents. {@code pathType} is the type in the path, if any. */
    static List<Event> readAll(Request request, @Nullable String pathType) {
        if (pathType != null && !CloudEvents.isCloudEvent(request)) {
            JobOptions options = JobOptions.NONE.origin(JobHeaders.origin(request));
            String key = JobHeaders.idempotencyKey(request);
            return List.of(new Event(
                    pathType, JsonText.parse(request.body()), key == null ? options : options.idempotencyKey(key)));
        }
        List<Event> events = CloudEvents.read(request);
        for (Event event : events) {
            if (pathType != null && !pathType.equals(event.type())) {
                throw new InvalidInputException(
                        "type",
                        "is " + Strings.quote(event.type()) + ", but the path has another; post it to /v1/events");
            }
        }
        return events;
    }
}
