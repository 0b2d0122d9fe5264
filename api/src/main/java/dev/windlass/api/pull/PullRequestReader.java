package dev.windlass.api.pull;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.JsonInput;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.pull.ClaimRequest;
import dev.windlass.spi.pull.LeaseExpiry;
import dev.windlass.spi.pull.Report;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Parses the bodies of claims and reports. Results and saved values are kept byte for byte. */
public final class PullRequestReader {
    public static final int MAX_REPORTS = 1000;

    private static final String DEFAULT_WORKER = "unnamed";
    private static final Duration DEFAULT_LEASE = Duration.ofSeconds(30);
    private static final List<String> CLAIM_FIELDS = List.of("worker", "maxJobs", "wait", "lease", "reports");

    /** The body of a claim. */
    public record ClaimBody(ClaimRequest request, List<Report> reports) {}

    private enum Action {
        SUCCEED("succeed", "result"),
        FAIL("fail", "error", "stackTrace", "retryAfter"),
        GIVE_UP("giveUp", "error", "stackTrace"),
        SNOOZE("snooze", "delay"),
        THROTTLE("throttle", "delay"),
        RELEASE("release", "delay"),
        EXTEND("extend", "lease"),
        STEP("step", "name", "value"),
        CHECKPOINT("checkpoint", "name", "value"),
        PROGRESS("progress", "name", "value"),
        LOG("log", "name", "value");

        final String jsonName;

        @SuppressWarnings("ImmutableEnumChecker") // Stream.toList() is unmodifiable.
        final List<String> fields;

        Action(String jsonName, String... fields) {
            this.jsonName = jsonName;
            this.fields = Stream.concat(Stream.of("token", "action"), Stream.of(fields))
                    .toList();
        }
    }

    private static final Map<String, Action> ACTION_BY_NAME = Stream.of(Action.values())
            .collect(Collectors.toMap(action -> action.jsonName.toLowerCase(Locale.ROOT), action -> action));
    private static final List<String> REPORT_FIELDS = Stream.of(Action.values())
            .flatMap(action -> action.fields.stream())
            .distinct()
            .toList();

    private PullRequestReader() {}

    /** An empty body is a claim with every default. */
    public static ClaimBody readClaim(String queue, byte[] body) {
        List<Report> reports = new ArrayList<>();
        JsonField fields = body.length == 0
                ? ScalarFields.createEmpty()
                : JsonInput.readOne(
                        body,
                        input -> ScalarFields.read(input, CLAIM_FIELDS, List.of("reports"), () -> {
                            if (input.parser().currentToken() != JsonToken.VALUE_NULL) {
                                reports.addAll(readReportArray(input, "reports"));
                            }
                        }));
        ClaimRequest request = new ClaimRequest(
                queue,
                fields.optional("worker").map(JsonField::text).orElse(DEFAULT_WORKER),
                fields.optional("maxJobs").map(JsonField::integer).orElse(1),
                fields.optional("wait").map(JsonField::duration).orElse(Duration.ZERO),
                requireNonNullElse(readLease(fields), DEFAULT_LEASE),
                LeaseExpiry.LOSES_WORKER);
        return new ClaimBody(request, reports);
    }

    public static List<Report> readReports(byte[] body) {
        return JsonInput.readOne(body, input -> readReportArray(input, ""));
    }

    private static List<Report> readReportArray(JsonInput input, String path) {
        JsonParser parser = input.parser();
        if (parser.currentToken() != JsonToken.START_ARRAY) {
            throw new InvalidInputException(path, "expected a JSON array of reports");
        }
        List<Report> reports = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (reports.size() == MAX_REPORTS) {
                throw new TooLargeException(
                        path, "expected at most " + MAX_REPORTS + " reports; send the rest in another request");
            }
            try {
                reports.add(readReport(input));
            } catch (InvalidInputException e) {
                throw e.under(path + "[" + reports.size() + "]");
            }
        }
        return reports;
    }

    private static Report readReport(JsonInput input) {
        List<JsonText> rawValues = new ArrayList<>(1);
        JsonField fields = ScalarFields.read(
                input,
                REPORT_FIELDS,
                List.of("result", "value"),
                () -> rawValues.add(JsonText.trusted(input.rawValue())));
        String token = fields.required("token").text();
        Action action = readAction(fields.required("action"));
        fields.node().propertyNames().forEach(name -> {
            if (!action.fields.contains(name)) {
                throw new InvalidInputException(
                        name,
                        "is not a field of the action " + action.jsonName + ", which has "
                                + String.join(", ", action.fields));
            }
        });
        return createReport(token, action, fields, rawValues.isEmpty() ? null : rawValues.getFirst());
    }

    private static Action readAction(JsonField field) {
        Action action = ACTION_BY_NAME.get(field.text().strip().toLowerCase(Locale.ROOT));
        if (action == null) {
            List<String> names =
                    Stream.of(Action.values()).map(known -> known.jsonName).toList();
            throw field.invalid(Strings.quote(field.text()) + " is not known; " + Strings.hint(field.text(), names));
        }
        return action;
    }

    /** {@code value} is the field {@code result} or {@code value}, whichever the action has. */
    private static Report createReport(String token, Action action, JsonField fields, @Nullable JsonText value) {
        return switch (action) {
            case SUCCEED ->
                new Report.End(
                        token, new Outcome.Succeeded(value == null || value.equals(JsonText.NULL) ? null : value));
            case FAIL ->
                new Report.End(
                        token,
                        new Outcome.Failed(
                                readFailure(fields),
                                fields.optional("retryAfter")
                                        .map(JsonField::duration)
                                        .orElse(null)));
            case GIVE_UP -> new Report.End(token, Outcome.GaveUp.permanently(readFailure(fields)));
            case SNOOZE, THROTTLE ->
                new Report.End(
                        token, new Outcome.Snoozed(fields.required("delay").duration(), action == Action.THROTTLE));
            case RELEASE -> {
                Duration delay =
                        fields.optional("delay").map(JsonField::duration).orElse(Duration.ZERO);
                yield delay.isZero()
                        ? new Report.Release(token)
                        : new Report.End(token, new Outcome.Snoozed(delay, false));
            }
            case EXTEND -> new Report.Extend(token, readLease(fields));
            case STEP ->
                new Report.Step(token, fields.required("name").text(), requireNonNullElse(value, JsonText.NULL));
            case CHECKPOINT -> new Report.Checkpoint(token, requireValue(value));
            case PROGRESS -> new Report.Progress(token, requireValue(value));
            case LOG ->
                new Report.Log(
                        token,
                        fields.optional("name").map(JsonField::text).orElse(null),
                        formatMessage(requireValue(value)));
        };
    }

    private static @Nullable Duration readLease(JsonField fields) {
        return fields.optional("lease")
                .map(field -> Durations.positive("lease", field.duration()))
                .orElse(null);
    }

    private static Failure readFailure(JsonField fields) {
        return new Failure(
                fields.optional("error").map(JsonField::text).orElse("the worker reported no error message"),
                fields.optional("stackTrace").map(JsonField::text).orElse(""));
    }

    private static JsonText requireValue(@Nullable JsonText value) {
        if (value == null) {
            throw new InvalidInputException("value", "is required");
        }
        return value;
    }

    private static String formatMessage(JsonText value) {
        byte[] json = Validation.payloadSize("value", value.bytes());
        return json[0] == '"' ? Json.tree(json).stringValue() : value.text();
    }
}
