package dev.windlass.spi;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonInput;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.JobOption;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;

/** Reads jobs as they are written over HTTP and in files: {@code {"payload": ..., "delay": "5m"}}. */
public final class JobReader {
    /** Every field of a job. */
    public static final List<String> FIELDS = Stream.concat(
                    Stream.of("payload"), Stream.of(JobOption.values()).map(JobOption::jsonName))
            .toList();

    private static final int MAX_OPTION_BYTES = 16 << 10;

    private JobReader() {}

    public static NewJob one(String queue, byte[] body) {
        return JsonInput.readOne(body, input -> job(queue, input));
    }

    /** Reads a JSON array or JSON Lines. An error names the item's position, from 0. */
    public static List<NewJob> batch(String queue, byte[] body) {
        Validation.name("queue", queue);
        return JsonInput.read(body, input -> {
            JsonParser parser = input.parser();
            boolean array = parser.currentToken() == JsonToken.START_ARRAY;
            List<NewJob> jobs = new ArrayList<>();
            JsonToken token = array ? parser.nextToken() : parser.currentToken();
            for (; token != null && token != JsonToken.END_ARRAY; token = parser.nextToken()) {
                if (jobs.size() == NewJob.MAX_BATCH) {
                    throw new TooLargeException("", "a batch holds at most " + NewJob.MAX_BATCH + " jobs; split it");
                }
                try {
                    jobs.add(job(queue, input));
                } catch (InvalidInputException e) {
                    throw e.under("[" + jobs.size() + "]");
                }
            }
            if (array && parser.nextToken() != null) {
                throw new InvalidInputException("", "more follows the end of the array; send one array, or JSON Lines");
            }
            return jobs;
        });
    }

    private static NewJob job(String queue, JsonInput input) {
        JsonParser parser = input.parser();
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw new InvalidInputException("", "expected an object such as {\"payload\": ...}");
        }
        JsonText payload = JsonText.NULL;
        JobOptions options = JobOptions.NONE;
        int seen = 0;
        while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
            String name = parser.currentName();
            int index = FIELDS.indexOf(name);
            if (index < 0) {
                String hint =
                        Strings.nearest(name, FIELDS).isPresent() ? "" : "the job's own data goes under \"payload\"; ";
                throw new InvalidInputException(
                        Strings.shorten(name, 100), "unknown field; " + hint + Strings.hint(name, FIELDS));
            }
            if ((seen & (1 << index)) != 0) {
                throw new InvalidInputException(name, "is given twice; remove one");
            }
            seen |= 1 << index;
            parser.nextToken();
            if (index == 0) {
                payload = JsonText.trusted(member(name, input, JsonInput::rawValue));
            } else {
                options = options.withJson(JobOption.fromJsonName(name), member(name, input, JobReader::option));
            }
        }
        return new NewJob(queue, payload, options);
    }

    /** A tree takes many times the memory of its text, so the size is checked first. */
    private static JsonNode option(JsonInput input) {
        byte[] json = input.rawValue();
        if (json.length > MAX_OPTION_BYTES) {
            throw new TooLargeException("", "is over 16 KiB; the job's own data goes under \"payload\"");
        }
        return Json.tree(json);
    }

    private static <T> T member(String name, JsonInput input, JsonInput.Reader<T> reader) {
        try {
            return reader.read(input);
        } catch (InvalidInputException e) {
            throw e.under(name);
        }
    }
}
