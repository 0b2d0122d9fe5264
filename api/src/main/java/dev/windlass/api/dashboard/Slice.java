package dev.windlass.api.dashboard;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** The part of a list that a URL requests. */
public record Slice<T>(List<T> items, int from, int total) {
    public static final int SIZE = 100;

    static <T> Slice<T> of(List<T> all, PageUrl url) {
        int from = url.getIndex("from") < all.size() ? url.getIndex("from") : 0;
        return new Slice<>(all.subList(from, Math.min(from + SIZE, all.size())), from, all.size());
    }

    /** Slices the items whose text contains the parameter {@code q}, ignoring case. */
    static <T> Slice<T> search(Stream<T> all, PageUrl url, Function<T, String> text) {
        return of(all.filter(item -> matches(text.apply(item), url.get("q"))).toList(), url);
    }

    static boolean matches(String text, String searchText) {
        return text.toLowerCase(Locale.ROOT).contains(searchText.strip().toLowerCase(Locale.ROOT));
    }

    public int to() {
        return from + items.size();
    }
}
