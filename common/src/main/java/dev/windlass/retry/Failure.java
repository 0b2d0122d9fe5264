package dev.windlass.retry;

import dev.windlass.internal.text.Redaction;
import dev.windlass.internal.text.Strings;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Pattern;

/**
 * Why an attempt failed, cut to a size that is safe to store.
 *
 * @param stackTrace empty unless a Java exception was the reason
 */
public record Failure(String error, String stackTrace) {
    private static final Pattern VARYING = Pattern.compile(
            "\"[^\"]*\"|(?<!\\w)'[^']*'|[\\w.+-]+@[\\w.-]+|(?<!HTTP |exit code )(?<![\\w-])[\\w-]*\\d[\\w-]*");

    public Failure {
        error = Strings.shorten(error, 2000);
        stackTrace = Strings.shorten(stackTrace, 8000);
    }

    public static Failure of(String error) {
        return new Failure(error, "");
    }

    public static Failure of(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return new Failure(thrown.toString(), trace.toString());
    }

    /** The error's first line without the ids, numbers and quoted values that differ from job to job. */
    public String cause() {
        String line = Strings.shorten(error.strip().lines().findFirst().orElse("no message"), 300);
        return Strings.shorten(VARYING.matcher(Redaction.redactLine(line)).replaceAll("#"), 160);
    }
}
