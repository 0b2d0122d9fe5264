package dev.windlass.job.internal;

import dev.windlass.error.InvalidInputException;
import dev.windlass.job.Page;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What all lists that come in pages share. */
public final class Pages {
    private Pages() {}

    /** The items of every page, each read from its cursor as the stream is used. */
    public static <T> Stream<T> stream(Function<@Nullable String, Page<T>> read) {
        return Stream.iterate(
                        read.apply(null),
                        Objects::nonNull,
                        page -> page.next() == null ? null : read.apply(page.next()))
                .flatMap(page -> page.items().stream());
    }

    public static InvalidInputException badCursor() {
        return new InvalidInputException("cursor", "expected the \"next\" of an earlier page");
    }
}
