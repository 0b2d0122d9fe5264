package dev.windlass.internal.payload;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonInput;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobOption;
import dev.windlass.job.JobOptions;
import dev.windlass.job.OnDuplicate;
import dev.windlass.retry.Backoff;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * The digest of a job's payload and options that is stored with its idempotency key. Whitespace, escapes and the order of
 * an object's members do not affect it. Digests are stored, so the canonical text must never change.
 */
public final class IdempotencyDigest {
    /** A longer member is replaced by its digest, so that it is copied once and not once per enclosing object. */
    private static final int MAX_INLINE_MEMBER_LENGTH = 256;

    private IdempotencyDigest() {}

    public static String digest(byte[] payload, JobOptions options) {
        Backoff backoff = options.backoff();
        StringBuilder text = createBuffer(payload);
        appendOption(text, options.delay());
        appendOption(text, options.runAt());
        appendOption(text, options.uniqueKey());
        appendOption(text, options.onDuplicate() == OnDuplicate.REPLACE);
        appendOption(text, options.priority());
        appendOption(text, options.group());
        appendOption(text, options.expiresIn());
        appendOption(text, options.maxAttempts());
        appendOption(text, backoff == null ? null : Json.text(backoff));
        appendOption(text, options.timeout());
        // An option that format 1 lacks counts only when it is set, so that stored digests keep matching.
        options.asMap().forEach((option, value) -> {
            if (option.compareTo(JobOption.TIMEOUT) > 0) {
                appendOption(text, option.jsonName() + "=" + Json.text(value));
            }
        });
        return digestWithPrefix(text, payload);
    }

    /** The digest of a JSON value alone. */
    public static String digestPayload(byte[] payload) {
        return digestWithPrefix(createBuffer(payload), payload);
    }

    private static StringBuilder createBuffer(byte[] payload) {
        return new StringBuilder(payload.length + 128);
    }

    private static String digestWithPrefix(StringBuilder text, byte[] payload) {
        return JsonInput.read(payload, input -> {
            appendValue(text, input.parser());
            return Ids.digest(text.toString());
        });
    }

    private static void appendValue(StringBuilder text, JsonParser parser) {
        switch (parser.currentToken()) {
            case START_OBJECT -> appendObject(text, parser);
            case START_ARRAY -> {
                text.append('[');
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    appendValue(text, parser);
                }
                text.append(']');
            }
            case VALUE_STRING -> appendWithLength(text.append('s'), parser.getString());
            default -> appendWithLength(text.append('v'), parser.getString());
        }
    }

    /** Uses the end of {@code text} as the buffer for each member. */
    private static void appendObject(StringBuilder text, JsonParser parser) {
        int start = text.length();
        List<String> members = new ArrayList<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            appendWithLength(text, name);
            parser.nextToken();
            appendValue(text, parser);
            String member = text.substring(start);
            members.add(member.length() > MAX_INLINE_MEMBER_LENGTH ? "#" + Ids.digest(member) : member);
            text.setLength(start);
        }
        Collections.sort(members);
        text.append('{');
        for (int index = 0; index < members.size(); index++) {
            text.append(index == 0 ? "" : ",").append(members.get(index));
        }
        text.append('}');
    }

    private static void appendOption(StringBuilder text, @Nullable Object option) {
        appendWithLength(text, option == null ? "" : option.toString());
    }

    private static void appendWithLength(StringBuilder text, String part) {
        text.append(part.length()).append(':').append(part);
    }
}
