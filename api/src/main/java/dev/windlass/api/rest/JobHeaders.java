package dev.windlass.api.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.api.server.Request;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Validation;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import io.netty.util.AsciiString;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The options that a request's headers give to its jobs. */
public final class JobHeaders {
    private static final AsciiString KEY = AsciiString.cached("Idempotency-Key");
    private static final AsciiString TRACEPARENT = AsciiString.cached("traceparent");
    private static final Pattern ESCAPE = Pattern.compile("\\\\([\"\\\\])");

    private JobHeaders() {}

    /** The key, whether it is bare or a quoted string of RFC 8941. */
    public static @Nullable String idempotencyKey(Request request) {
        String raw = request.header(KEY);
        if (raw == null) {
            return null;
        }
        if (request.headers().getAll(KEY).size() > 1) {
            throw new InvalidInputException(KEY.toString(), "is given twice; remove one");
        }
        // Headers are read as Latin-1. Bytes that are not UTF-8 stay so, or two keys could become one.
        String utf8 = new String(raw.getBytes(ISO_8859_1), UTF_8);
        return Validation.key(KEY.toString(), unquote(utf8.indexOf('\uFFFD') < 0 ? utf8 : raw));
    }

    /** The text of a header's value that may be a quoted string. */
    public static String unquote(String value) {
        return value.length() >= 2 && value.startsWith("\"") && value.endsWith("\"")
                ? ESCAPE.matcher(value.substring(1, value.length() - 1)).replaceAll("$1")
                : value;
    }

    /** The request's W3C trace context, as the origin of a job. */
    public static Origin origin(Request request) {
        String parent = request.header(TRACEPARENT);
        return parent == null
                ? Origin.NONE
                : Origin.NONE.trace(parent, String.join(",", request.headers().getAll("tracestate")));
    }

    static NewJob apply(NewJob job, @Nullable String key, Origin origin) {
        if (key == null && origin.equals(Origin.NONE)) {
            return job;
        }
        JobOptions options = job.options().origin(origin);
        if (key != null && options.idempotencyKey() != null && !key.equals(options.idempotencyKey())) {
            throw new InvalidInputException("idempotencyKey", "differs from the Idempotency-Key header; give only one");
        }
        return new NewJob(job.queue(), job.payload(), key == null ? options : options.idempotencyKey(key));
    }
}
