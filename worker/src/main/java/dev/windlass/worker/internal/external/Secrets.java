package dev.windlass.worker.internal.external;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Values that must not reach a job's error, even if a service or a program repeats them. */
public final class Secrets {
    /** Redacting a shorter value would garble the text and protect nothing. */
    private static final int MIN_LENGTH = 4;

    private final List<String> longestFirst;

    public Secrets(Collection<String> values) {
        longestFirst = values.stream()
                .filter(value -> value.length() >= MIN_LENGTH)
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    public String redact(String text) {
        String redacted = text;
        for (String secret : longestFirst) {
            redacted = redacted.replace(secret, "[hidden]");
        }
        return redacted;
    }
}
