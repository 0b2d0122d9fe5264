package dev.windlass.api.rest;

import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.Request;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.NotFoundException;
import io.micronaut.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** {@code ETag}, {@code If-Match} and {@code If-None-Match: *} (RFC 9110, 13.1) for resources that have a version. */
final class Preconditions {
    /** Accepts a weak tag too, because a proxy that compresses a response weakens its {@code ETag}. */
    private static final Pattern ENTITY_TAG = Pattern.compile("(?:W/)?\"([^\"]*)\"");

    private Preconditions() {}

    static HttpResponse<byte[]> respond(Object resource, String version) {
        return Reply.json(200, resource, Map.of("etag", '"' + version + '"')).response();
    }

    /**
     * Runs {@code conditional} with the expected version if the request has {@code If-Match}, and otherwise {@code
     * unconditional}. The conditional write must throw a {@link ConflictException} if the version has changed meanwhile.
     */
    static <T> T applyIfMatch(
            Request request,
            Supplier<String> currentVersion,
            Function<String, T> conditional,
            Supplier<T> unconditional) {
        List<String> tags = request.headers().getAll("if-match").stream()
                .flatMap(header -> Stream.of(header.split(",", -1)))
                .map(String::strip)
                .toList();
        if (tags.isEmpty()) {
            return unconditional.get();
        }
        List<String> versions = tags.stream().map(Preconditions::parseTag).toList();
        try {
            String version = currentVersion.get();
            if (!versions.contains(version) && !tags.contains("*")) {
                throw new Problem(412, "the resource has changed since the ETag in If-Match was read; read it again");
            }
            return conditional.apply(version);
        } catch (NotFoundException e) {
            throw new Problem(412, e.problem());
        } catch (ConflictException e) {
            throw new Problem(412, String.valueOf(e.getMessage()));
        }
    }

    /** As {@link #applyIfMatch}, for a deletion. */
    static HttpResponse<byte[]> delete(
            Request request, Supplier<String> currentVersion, Consumer<String> conditional, Runnable unconditional) {
        return applyIfMatch(
                request,
                currentVersion,
                version -> {
                    conditional.accept(version);
                    return HttpResponse.noContent();
                },
                () -> {
                    unconditional.run();
                    return HttpResponse.noContent();
                });
    }

    /** Runs {@code create} if the request has {@code If-None-Match: *}, and otherwise {@code replace}. */
    static <T> T applyIfNoneMatch(Request request, Supplier<T> create, Supplier<T> replace) {
        String header = request.header("if-none-match");
        if (header == null) {
            return replace.get();
        }
        if (!header.equals("*") || request.header("if-match") != null) {
            throw new InvalidInputException("If-None-Match", "expected * and no If-Match header");
        }
        try {
            return create.get();
        } catch (ConflictException e) {
            throw new Problem(412, String.valueOf(e.getMessage()));
        }
    }

    private static String parseTag(String tag) {
        Matcher matcher = ENTITY_TAG.matcher(tag);
        if (tag.isEmpty()) {
            throw new InvalidInputException("If-Match", "is empty; send the ETag of an earlier response");
        }
        return matcher.matches() ? matcher.group(1) : tag;
    }
}
