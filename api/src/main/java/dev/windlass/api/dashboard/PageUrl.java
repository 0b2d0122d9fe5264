package dev.windlass.api.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.check.Finding;
import dev.windlass.job.JobFilter;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A page's path, without the base path, and its query. Empty parameters are dropped, since forms send blank fields. */
public record PageUrl(String path, Map<String, String> query) {
    public PageUrl {
        query = new LinkedHashMap<>(query);
        query.values().removeIf(String::isEmpty);
    }

    public static PageUrl of(String path) {
        return new PageUrl(path, Map.of());
    }

    public static PageUrl ofGroup(String queue, String group) {
        return of("/queues/" + queue + "/group").with("name", group);
    }

    /** Returns the page on which to investigate {@code finding}, or empty if its cause is outside Windlass. */
    public static Optional<PageUrl> of(Finding finding) {
        if (finding.kind() == Finding.Kind.DEAD_JOBS) {
            return Optional.of(of("/dlq").with("queue", finding.queue()).with("cause", finding.cause()));
        }
        if (finding.schedule() != null) {
            return Optional.of(of("/schedules/" + finding.schedule()));
        }
        return Optional.ofNullable(finding.queue()).map(queue -> of("/queues/" + queue));
    }

    /** The parameter's value, or an empty text. */
    public String get(String name) {
        return query.getOrDefault(name, "");
    }

    public boolean has(String name) {
        return query.containsKey(name);
    }

    /** Returns the parameter as a list index, or 0 if it is not a non-negative integer. */
    public int getIndex(String name) {
        return get(name).matches("\\d{1,9}") ? Integer.parseInt(get(name)) : 0;
    }

    public PageUrl with(String name, @Nullable Object value) {
        Map<String, String> changed = new LinkedHashMap<>(query);
        changed.put(name, Objects.toString(value, ""));
        return new PageUrl(path, changed);
    }

    public PageUrl withPath(String otherPath) {
        return new PageUrl(otherPath, query);
    }

    /** Keeps only the job filter. The search field is named {@code q}, as {@code contains} would shadow a DOM method. */
    public PageUrl toJobFilter() {
        Map<String, String> kept = new LinkedHashMap<>(query);
        kept.putIfAbsent("contains", get("q"));
        kept.keySet().removeIf(name -> name.equals("all") || !JobFilter.NAMES.contains(name));
        return new PageUrl(path, kept);
    }

    @Override
    public String toString() {
        return query.isEmpty()
                ? path
                : query.entrySet().stream()
                        .map(entry -> encode(entry.getKey()) + "=" + encode(entry.getValue()))
                        .collect(Collectors.joining("&", path + "?", ""));
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
