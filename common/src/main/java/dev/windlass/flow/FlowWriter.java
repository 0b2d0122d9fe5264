package dev.windlass.flow;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Json;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.json.ResultsField;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** Writes the stored JSON form of one flow, and rejects a job that could not be enqueued when its node starts. */
final class FlowWriter {
    private final Function<Object, JsonText> payloadEncoder;
    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final JsonGenerator json = Json.mapper().createGenerator(output);

    FlowWriter(Function<Object, JsonText> payloadEncoder) {
        this.payloadEncoder = payloadEncoder;
    }

    static TooLargeException createSizeError() {
        return new TooLargeException(
                "",
                "the flow is over the limit of 1 MiB, payloads included; make a large batch open, and add its jobs"
                        + " after the flow has started");
    }

    JsonText writeFlow(Flow flow) {
        try (json) {
            json.writeStartObject().writeStringProperty("name", flow.name()).writeObjectPropertyStart("nodes");
            FlowValidator.requireNodes(flow)
                    .nodes()
                    .forEach((name, node) -> writeUnder(FlowValidator.formatPath(name), () -> writeNode(name, node)));
            json.writeEndObject().writeEndObject();
        }
        checkSize();
        return JsonText.trusted(output.toByteArray());
    }

    private void writeNode(String name, FlowNode node) {
        NodeOptions options = node.options();
        json.writeObjectPropertyStart(name);
        switch (node) {
            case FlowNode.Single single -> {
                json.writeStringProperty("queue", single.job().queue());
                writeJob(single.job(), options.resultsField());
            }
            case FlowNode.Batch batch -> writeBatch(batch);
            case FlowNode.Signal signal -> {
                json.writeStringProperty("signal", signal.signal());
                writeText("timeout", signal.timeout() == null ? null : Durations.format(signal.timeout()));
            }
        }
        if (!options.after().isEmpty()) {
            json.writeArrayPropertyStart("after");
            options.after().forEach(json::writeString);
            json.writeEndArray();
        }
        writeText(
                "runOn",
                options.runOn() == RunOn.SUCCESS ? null : options.runOn().toString());
        writeText("resultsField", options.resultsField());
        NodeOptions.Compensation compensation = options.compensation();
        if (compensation != null) {
            json.writeObjectPropertyStart("compensate");
            json.writeStringProperty("queue", compensation.job().queue());
            writeUnder("compensate", () -> writeJob(compensation.job(), compensation.resultsField()));
            writeText("resultsField", compensation.resultsField());
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private void writeBatch(FlowNode.Batch batch) {
        writeText("queue", batch.queue());
        writeOptions(batch.jobDefaults());
        if (batch.open()) {
            json.writeBooleanProperty("open", true);
        }
        json.writeArrayPropertyStart("jobs");
        List<NewJob> jobsWithDefaults = batch.applyDefaults(batch.jobs());
        for (int index = 0; index < batch.jobs().size(); index++) {
            NewJob job = batch.jobs().get(index);
            JobOptions effectiveOptions = jobsWithDefaults.get(index).options();
            json.writeStartObject();
            writeUnder("jobs[" + index + "]", () -> {
                checkOptions(effectiveOptions);
                writePayload(job, batch.options().resultsField());
            });
            writeOptions(job.options());
            json.writeEndObject();
            checkSize();
        }
        json.writeEndArray();
    }

    private void writeJob(NewJob job, @Nullable String resultsField) {
        checkOptions(job.options());
        writePayload(job, resultsField);
        writeOptions(job.options());
    }

    private void writePayload(NewJob job, @Nullable String resultsField) {
        JsonText payload = payloadEncoder.apply(job.payload());
        if (job.queue().equals(Flow.QUEUE) && !(job.payload() instanceof Flow)) {
            writeUnder("payload", () -> Flow.read(payload.bytes()));
        }
        if (resultsField != null && job.queue().equals(Flow.QUEUE)) {
            throw new InvalidInputException("resultsField", "is not supported on a node that is itself a flow");
        }
        if (resultsField != null) {
            writeUnder("payload", () -> ResultsField.inject(payload, resultsField, Map.of()));
        }
        json.writeName("payload").writeRawValue(payload.text());
    }

    private void writeOptions(JobOptions options) {
        if (!options.isEmpty()) {
            options.toJson().forEachEntry((name, value) -> json.writeName(name).writeTree(value));
        }
    }

    private void writeText(String name, @Nullable String value) {
        if (value != null) {
            json.writeStringProperty(name, value);
        }
    }

    private void checkSize() {
        if (output.size() > NewJob.MAX_PAYLOAD_BYTES) {
            throw createSizeError();
        }
    }

    private static void checkOptions(JobOptions options) {
        if (options.onDuplicate() != null && options.uniqueKey() == null) {
            throw new InvalidInputException("onDuplicate", "needs a uniqueKey; add one, or leave this out");
        }
    }

    private static void writeUnder(String path, Runnable writer) {
        try {
            writer.run();
        } catch (InvalidInputException e) {
            throw e.under(path);
        }
    }
}
