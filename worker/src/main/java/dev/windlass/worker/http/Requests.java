package dev.windlass.worker.http;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.event.Subscription;
import dev.windlass.internal.util.StandardWebhooks;
import dev.windlass.job.Origin;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.internal.external.EventAttributes;
import dev.windlass.worker.internal.external.PercentEncoding;
import dev.windlass.worker.internal.external.Secrets;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the head of each request to one endpoint. What never changes is written once. */
final class Requests {
    private static final Set<String> HARMLESS = Set.of("accept", "content-type", "host", "user-agent");
    private static final int MIN_SECRET_SEGMENT_LENGTH = 16;

    private final String fixed;
    private final @Nullable StandardWebhooks signer;
    private final Secrets secrets;

    Requests(Endpoint endpoint, Address address, @Nullable Address proxy) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(
                Map.of("Host", address.authority(), "Content-Type", "application/json", "User-Agent", "Windlass"));
        List<String> hidden = new ArrayList<>();
        Stream.concat(Stream.of(address), Stream.ofNullable(proxy))
                .flatMap(server -> Stream.ofNullable(server.credentials()))
                .forEach(credentials -> hidden.addAll(List.of(credentials.split(":", 2))));
        address.getBasicAuthorization().ifPresent(value -> headers.put("Authorization", value));
        // Inside a TLS tunnel, the request is the same as on a direct connection.
        String target = address.target();
        if (proxy != null && !address.tls()) {
            target = address + target;
            proxy.getBasicAuthorization().ifPresent(value -> headers.put("Proxy-Authorization", value));
        }
        headers.putAll(endpoint.headers());
        StringBuilder head = new StringBuilder("POST " + target + " HTTP/1.1\r\n");
        headers.forEach((name, value) -> {
            add(head, name, value);
            if (!HARMLESS.contains(name.toLowerCase(Locale.ROOT))) {
                hidden.addAll(List.of(value, value.substring(value.lastIndexOf(' ') + 1)));
            }
        });
        for (String parameter :
                requireNonNullElse(endpoint.url().getRawQuery(), "").split("&", -1)) {
            String value = parameter.substring(parameter.indexOf('=') + 1);
            hidden.addAll(List.of(value, Address.decode(value)));
        }
        // A path may be the credential, as in a chat service's webhook URL. Short segments are ordinary words.
        String path = endpoint.url().getRawPath();
        hidden.addAll(List.of(path, Address.decode(path)));
        Stream.of(path.split("/", -1))
                .filter(segment -> segment.length() >= MIN_SECRET_SEGMENT_LENGTH)
                .forEach(hidden::add);
        hidden.addAll(endpoint.secrets());
        fixed = head.toString();
        signer = endpoint.secrets().isEmpty() ? null : StandardWebhooks.of(endpoint.secrets());
        secrets = new Secrets(hidden);
    }

    Secrets secrets() {
        return secrets;
    }

    /** Every value in it is ASCII on one line: keys are encoded here, and the rest were checked when they were made. */
    String head(Attempt attempt, byte[] body) {
        StringBuilder head = new StringBuilder(fixed.length() + 256).append(fixed);
        Origin origin = attempt.origin();
        add(head, "Content-Length", Integer.toString(body.length));
        // Receivers strip quotes from this header, which would make two keys one.
        add(head, "Idempotency-Key", PercentEncoding.encode(attempt.idempotencyKey(), "\""));
        add(head, "Windlass-Job-Id", attempt.jobId());
        add(head, "Windlass-Attempt", Integer.toString(attempt.number()));
        add(
                head,
                "Windlass-Scheduled-For",
                attempt.scheduledFor()
                        .map(DateTimeFormatter.ISO_OFFSET_DATE_TIME::format)
                        .orElse(null));
        add(
                head,
                "Windlass-Event-Type",
                origin.eventType() == null ? null : Subscription.checkType(origin.eventType()));
        add(
                head,
                "Windlass-Event-Subject",
                EventAttributes.getEncodedValue(origin, "subject").orElse(null));
        add(
                head,
                "Windlass-Event-Time",
                EventAttributes.getEncodedValue(origin, "time").orElse(null));
        add(head, "traceparent", origin.traceparent());
        add(head, "tracestate", origin.tracestate());
        if (signer != null) {
            // Dots separate the parts that are signed, so the id must have none.
            String id = PercentEncoding.encode(attempt.idempotencyKey(), "\".");
            long now = Instant.now().getEpochSecond();
            add(head, StandardWebhooks.ID, id);
            add(head, StandardWebhooks.TIMESTAMP, Long.toString(now));
            add(head, StandardWebhooks.SIGNATURE, signer.sign(id, now, body));
        }
        return head.append("\r\n").toString();
    }

    private static void add(StringBuilder head, String name, @Nullable String value) {
        if (value != null) {
            head.append(name).append(": ").append(value).append("\r\n");
        }
    }
}
