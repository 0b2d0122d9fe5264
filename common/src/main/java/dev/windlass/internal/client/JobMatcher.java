package dev.windlass.internal.client;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.internal.store.job.StoredJob;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobState;
import java.text.Normalizer;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tests stored jobs against a filter. Text is compared regardless of letter case, JSON escapes and Unicode composition. */
public final class JobMatcher {
    private static final Pattern JSON_ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|([\"\\\\/bfnrt]))");

    private final JobFilter filter;
    private final List<String> errorForms;
    private final List<String> containsForms;

    public JobMatcher(JobFilter filter) {
        this.filter = filter;
        this.errorForms = toSearchForms(filter.error());
        this.containsForms = toSearchForms(filter.contains());
    }

    public boolean matches(StoredJob job) {
        Instant time =
                job.state() == JobState.DEAD ? requireNonNullElse(job.finishedAt(), job.createdAt()) : job.createdAt();
        JobOptions options = job.options();
        return (filter.state() == null || filter.state() == job.state())
                && (filter.since() == null || !time.isBefore(filter.since()))
                && (filter.until() == null || !time.isAfter(filter.until()))
                && (filter.cause() == null || filter.cause().equals(job.cause()))
                && (filter.group() == null || filter.group().equals(options.group()))
                && (filter.tag() == null || options.tags().contains(filter.tag()))
                && (filter.error() == null || containsAny(errorForms, job.error(), job.reason()))
                && (filter.contains() == null
                        || containsAny(
                                containsForms,
                                job.id().toString(),
                                job.payload().text(),
                                job.error(),
                                options.group(),
                                options.uniqueKey(),
                                options.idempotencyKey()));
    }

    private static boolean containsAny(List<String> searchForms, @Nullable String... texts) {
        return Stream.of(texts)
                .flatMap(text -> toSearchForms(text).stream())
                .anyMatch(text -> searchForms.stream().anyMatch(text::contains));
    }

    /** The text as written and, if it has JSON escapes, as decoded: a backslash may be either an escape or a character. */
    private static List<String> toSearchForms(@Nullable String text) {
        if (text == null) {
            return List.of();
        }
        return text.indexOf('\\') < 0
                ? List.of(normalize(text))
                : List.of(normalize(text), normalize(decodeEscapes(text)));
    }

    private static String decodeEscapes(String text) {
        return JSON_ESCAPE.matcher(text).replaceAll(escape -> {
            int character = escape.group(1) != null
                    ? Integer.parseInt(escape.group(1), 16)
                    : "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(escape.group(2)));
            return Matcher.quoteReplacement(Character.toString(character));
        });
    }

    private static String normalize(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }
}
