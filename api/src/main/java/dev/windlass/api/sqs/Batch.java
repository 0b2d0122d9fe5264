package dev.windlass.api.sqs;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.text.Strings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The entries of a batch request, by id and in order. Each entry succeeds or fails by itself. */
record Batch(Map<String, Parameters> entries) {
    static final int MAX_SIZE = 10;

    private static final Pattern ID = Pattern.compile("[\\w-]{1,80}");

    static Batch read(Parameters request) {
        List<JsonField> items =
                request.fields().optional("Entries").map(JsonField::items).orElse(List.of());
        if (items.isEmpty()) {
            throw new SqsException(SqsError.EMPTY_BATCH_REQUEST, "Entries: expected at least one entry");
        }
        if (items.size() > MAX_SIZE) {
            throw new SqsException(
                    SqsError.TOO_MANY_ENTRIES_IN_BATCH_REQUEST,
                    "Entries: expected at most " + MAX_SIZE + ", got " + items.size());
        }
        Map<String, Parameters> entries = new LinkedHashMap<>();
        for (JsonField item : items) {
            Parameters entry = new Parameters(item.detached());
            String id = entry.findText("Id").orElse("");
            if (!ID.matcher(id).matches()) {
                throw new SqsException(
                        SqsError.INVALID_BATCH_ENTRY_ID,
                        "Id: expected 1 to 80 letters, digits, '_' and '-', got " + Strings.quote(id));
            }
            if (entries.put(id, entry) != null) {
                throw new SqsException(
                        SqsError.BATCH_ENTRY_IDS_NOT_DISTINCT, "Id: " + Strings.quote(id) + " is given twice");
            }
        }
        return new Batch(entries);
    }

    /** Applies {@code reader} to each entry at once. Each future is complete, with the value or with the entry's error. */
    <T> List<CompletableFuture<T>> readEach(Function<Parameters, T> reader) {
        return entries.values().stream()
                .map(entry -> CompletableFuture.completedFuture(entry).thenApply(reader))
                .toList();
    }

    /** The values of those results of {@link #readEach} that are not errors. */
    static <T> List<T> listValid(List<CompletableFuture<T>> entries) {
        return entries.stream()
                .filter(entry -> !entry.isCompletedExceptionally())
                .map(CompletableFuture::resultNow)
                .toList();
    }

    /** Builds the response from the result of each entry, in order. */
    CompletableFuture<ObjectNode> collectResults(List<CompletableFuture<ObjectNode>> results) {
        return CompletableFuture.allOf(results.toArray(CompletableFuture[]::new))
                .handle((_, _) -> formatResults(results));
    }

    private ObjectNode formatResults(List<CompletableFuture<ObjectNode>> results) {
        ObjectNode response = Json.mapper().createObjectNode();
        ArrayNode successful = response.putArray("Successful");
        ArrayNode failed = response.putArray("Failed");
        List<SqsException> errors = new ArrayList<>();
        int index = 0;
        for (String id : entries.keySet()) {
            CompletableFuture<ObjectNode> result = results.get(index++);
            if (result.isCompletedExceptionally()) {
                SqsException error = SqsException.from(result.exceptionNow());
                errors.add(error);
                failed.addObject()
                        .put("Id", id)
                        .put("SenderFault", !error.isRetryable())
                        .put("Code", error.error().queryCode)
                        .put("Message", error.getMessage());
            } else {
                successful.add(result.resultNow().put("Id", id));
            }
        }
        // SDKs retry a failed request but not a failed entry, so an outage must fail the request.
        if (successful.isEmpty() && errors.stream().allMatch(SqsException::isRetryable)) {
            throw errors.getFirst();
        }
        return response;
    }
}
