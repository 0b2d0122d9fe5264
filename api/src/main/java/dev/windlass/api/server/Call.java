package dev.windlass.api.server;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.Page;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A request that satisfies its route's {@link RequiresRole}. */
public record Call(Request request, Query query, AuthorizedClient client) {
    /** Returns the page of {@code items} that the query selects. The {@code sortKey} must be unique. */
    public <T> Page<T> page(Stream<T> items, Function<T, String> sortKey) {
        int limit = query.limit(Page.MAX_LIMIT);
        String cursor = query.cursor();
        String afterKey = cursor == null ? "" : Cursors.decode(cursor);
        List<T> remaining = items.filter(item -> sortKey.apply(item).compareTo(afterKey) > 0)
                .sorted(Comparator.comparing(sortKey))
                .limit(limit + 1L)
                .toList();
        return remaining.size() <= limit
                ? new Page<>(remaining, null)
                : new Page<>(remaining.subList(0, limit), Cursors.encode(sortKey.apply(remaining.get(limit - 1))));
    }

    /** Rejects a body on a route that takes none, because the sender expects the body to have an effect. */
    public Call withoutBody() {
        JsonBody.withoutPayload(request.body()).members().keySet().forEach(name -> {
            throw new InvalidInputException(Strings.shorten(name, 100), "unknown field; this call takes no body");
        });
        return this;
    }
}
