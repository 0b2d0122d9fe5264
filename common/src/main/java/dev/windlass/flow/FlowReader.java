package dev.windlass.flow;

import static dev.windlass.internal.json.JsonMembers.describeValue;
import static dev.windlass.internal.json.JsonMembers.forEachMember;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.JsonInput;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.JobOption;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads the JSON form of a flow in one pass. Payloads are copied byte for byte, and only the other fields become trees. */
final class FlowReader {
    static final String DEFAULT_NAME = "flow";

    private static final int MAX_FIELD_BYTES = 32 << 10;
    private static final JsonText EMPTY_OBJECT = JsonText.parse("{}");

    private static final List<String> OPTION_NAMES =
            Stream.of(JobOption.values()).map(JobOption::jsonName).toList();
    private static final List<String> FLOW_FIELDS = List.of("name", "nodes");
    private static final List<String> FLOW_JOB_FIELDS = addOptionNames("name", "nodes");
    private static final List<String> NODE_FIELDS = addOptionNames(
            "queue", "payload", "jobs", "open", "signal", "after", "runOn", "resultsField", "compensate");
    private static final List<String> SIGNAL_FIELDS = List.of("signal", "timeout", "after", "runOn");
    private static final List<String> MEMBER_FIELDS = addOptionNames("payload");
    private static final List<String> COMPENSATION_FIELDS = addOptionNames("queue", "payload", "resultsField");

    /** A job of a batch, whose queue may come later in the input. */
    private record Member(JsonText payload, JobOptions options) {}

    private final ObjectNode fieldValues = JsonNodeFactory.instance.objectNode();
    private final JsonField fields = JsonField.root(fieldValues);
    private @Nullable JsonText payload;
    private @Nullable List<Member> members;
    private NodeOptions.@Nullable Compensation compensation;
    private @Nullable Map<String, FlowNode> nodes;

    /** Reads the object at the current token, which may have only the fields in {@code allowedFields}. */
    private FlowReader(JsonInput input, List<String> allowedFields) {
        forEachMember(input, name -> {
            if (!allowedFields.contains(name)) {
                throw new InvalidInputException("", "unknown field; " + Strings.hint(name, allowedFields));
            }
            if (name.equals("payload")) {
                payload = JsonText.trusted(input.rawValue());
            } else if (input.parser().currentToken() != JsonToken.VALUE_NULL) {
                switch (name) {
                    case "nodes" -> nodes = readNodes(input);
                    case "jobs" -> members = readMembers(input);
                    case "compensate" -> compensation = new FlowReader(input, COMPENSATION_FIELDS).toCompensation();
                    default -> fieldValues.set(name, readTree(input));
                }
            }
        });
    }

    static Flow readFlow(byte[] json, String defaultName) {
        return JsonInput.readOne(checkSize(json), input -> new FlowReader(input, FLOW_FIELDS))
                .toFlow(defaultName);
    }

    static NewJob readJob(byte[] json) {
        FlowReader reader = JsonInput.readOne(checkSize(json), input -> new FlowReader(input, FLOW_JOB_FIELDS));
        return new NewJob(Flow.QUEUE, reader.toFlow(DEFAULT_NAME), reader.toJobOptions());
    }

    /** Bounds the objects that are built. The stored form has no indentation, so the input may be larger than its limit. */
    private static byte[] checkSize(byte[] json) {
        if (json.length > 4 * NewJob.MAX_PAYLOAD_BYTES) {
            throw FlowWriter.createSizeError();
        }
        return json;
    }

    private static List<String> addOptionNames(String... names) {
        return Stream.concat(Stream.of(names), OPTION_NAMES.stream()).toList();
    }

    private static Map<String, FlowNode> readNodes(JsonInput input) {
        Map<String, FlowNode> nodes = new LinkedHashMap<>();
        forEachMember(input, name -> {
            FlowValidator.checkNodeCount(nodes.size() + 1);
            nodes.put(name, new FlowReader(input, NODE_FIELDS).toNode());
        });
        return nodes;
    }

    private static List<Member> readMembers(JsonInput input) {
        if (input.parser().currentToken() != JsonToken.START_ARRAY) {
            throw new InvalidInputException("", "expected a list, got " + describeValue(input));
        }
        List<Member> members = new ArrayList<>();
        while (input.parser().nextToken() != JsonToken.END_ARRAY) {
            try {
                FlowReader member = new FlowReader(input, MEMBER_FIELDS);
                members.add(new Member(member.getPayload(), member.toJobOptions()));
            } catch (InvalidInputException e) {
                throw e.under("[" + members.size() + "]");
            }
        }
        return members;
    }

    private static JsonNode readTree(JsonInput input) {
        byte[] json = input.rawValue();
        if (json.length > MAX_FIELD_BYTES) {
            throw new TooLargeException("", "is over 32 KiB; a job's own data goes under \"payload\"");
        }
        return input.parser().currentToken() == JsonToken.VALUE_STRING
                ? JsonNodeFactory.instance.stringNode(input.parser().getString())
                : Json.tree(json);
    }

    private Flow toFlow(String defaultName) {
        if (nodes == null) {
            throw new InvalidInputException("nodes", "is required");
        }
        return FlowValidator.requireNodes(
                new Flow(fields.optional("name").map(JsonField::text).orElse(defaultName), nodes));
    }

    private FlowNode toNode() {
        NodeOptions options = new NodeOptions(
                fields.optional("after").map(FlowReader::toNames).orElse(List.of()),
                fields.optional("runOn").map(field -> field.choice(RunOn.class)).orElse(RunOn.SUCCESS),
                getText("resultsField"),
                compensation);
        if (fieldValues.has("signal")) {
            return toSignal(options);
        }
        boolean open = fields.optional("open").map(JsonField::bool).orElse(false);
        return members != null || open ? toBatch(open, options) : new FlowNode.Single(toJob(), options);
    }

    private FlowNode toSignal(NodeOptions options) {
        if (payload != null || members != null || fieldValues.has("queue")) {
            throw new InvalidInputException("", "expected either a signal or a queue with jobs, got both");
        }
        Duration timeout = fields.object(SIGNAL_FIELDS)
                .optional("timeout")
                .filter(field -> !field.is("none"))
                .map(JsonField::duration)
                .orElse(null);
        return new FlowNode.Signal(fields.required("signal").text(), timeout, options);
    }

    private FlowNode toBatch(boolean open, NodeOptions options) {
        if (payload != null) {
            throw new InvalidInputException("payload", "is not allowed on a batch; give each of its jobs a payload");
        }
        List<NewJob> jobs = new ArrayList<>();
        for (Member member : members == null ? List.<Member>of() : members) {
            jobs.add(new NewJob(fields.required("queue").text(), member.payload(), member.options()));
        }
        return new FlowNode.Batch(getText("queue"), jobs, toJobOptions(), open, options);
    }

    private NodeOptions.Compensation toCompensation() {
        return new NodeOptions.Compensation(toJob(), getText("resultsField"));
    }

    private NewJob toJob() {
        return new NewJob(fields.required("queue").text(), getPayload(), toJobOptions());
    }

    private JobOptions toJobOptions() {
        JobOptions options = JobOptions.NONE;
        for (Map.Entry<String, JsonNode> field : fieldValues.properties()) {
            if (OPTION_NAMES.contains(field.getKey())) {
                options = options.withJson(JobOption.fromJsonName(field.getKey()), field.getValue());
            }
        }
        return options;
    }

    /** An absent payload is an empty object, because many web frameworks reject a request body of {@code null}. */
    private JsonText getPayload() {
        return payload == null ? EMPTY_OBJECT : payload;
    }

    private @Nullable String getText(String name) {
        return fields.optional(name).map(JsonField::text).orElse(null);
    }

    private static List<String> toNames(JsonField field) {
        return field.node().isString()
                ? List.of(field.text())
                : field.items().stream().map(JsonField::text).toList();
    }
}
