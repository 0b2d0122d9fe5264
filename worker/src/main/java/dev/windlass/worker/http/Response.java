package dev.windlass.worker.http;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.windlass.internal.text.Strings;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.internal.external.BoundedOutputBuffer;
import dev.windlass.worker.internal.external.Secrets;
import io.netty.handler.codec.DateFormatter;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A service's answer, and what it means for the attempt. */
record Response(HttpResponse head, BoundedOutputBuffer body) {
    private static final Set<Integer> PERMANENT = Set.of(400, 410, 413, 415, 422);
    private static final Pattern SECONDS = Pattern.compile("\\d+");
    private static final Duration LONGEST_WAIT = ofHours(24);

    /** A 429 uses no attempt, so one that asks for no wait would be repeated at full speed for ever. */
    private static final Duration SHORTEST_HOLD = ofSeconds(1);

    /** Returns if the attempt has succeeded, and otherwise ends it. */
    void settle(Attempt attempt, Secrets secrets) {
        int status = head.status().code();
        if (status / 100 == 2) {
            attempt.result(ResponseDecoder.decodeBody(head, body).toResult());
            return;
        }
        if (PERMANENT.contains(status)) {
            throw attempt.giveUp(error(secrets));
        }
        Duration wait = status == 429 || status == 503 ? retryAfter().orElse(null) : null;
        if (status == 429 && wait != null) {
            throw attempt.throttle(Collections.max(List.of(wait, SHORTEST_HOLD)));
        }
        throw attempt.fail(error(secrets), wait);
    }

    /** The first line is the same for every job that meets this status, so that dead jobs are grouped by it. */
    private String error(Secrets secrets) {
        HttpResponseStatus status = HttpResponseStatus.valueOf(head.status().code());
        String advice = status.code() / 100 == 3 ? "; redirects are not followed, so give the final URL" : "";
        String said = Strings.shorten(
                secrets.redact(ResponseDecoder.decodeBody(head, body).getPrefix(64 * 1024))
                        .strip(),
                500);
        return "HTTP " + status + advice + (said.isEmpty() ? "" : "\n" + said);
    }

    private Optional<Duration> retryAfter() {
        String value = head.headers().get(HttpHeaderNames.RETRY_AFTER, "").strip();
        if (SECONDS.matcher(value).matches()) {
            return Optional.of(ofSeconds(new BigInteger(value)
                    .min(BigInteger.valueOf(LONGEST_WAIT.toSeconds()))
                    .longValue()));
        }
        // The service's own clock, where it gives it, makes the wait right even if ours is not.
        Instant now = date(head.headers().get(HttpHeaderNames.DATE, "")).orElseGet(Instant::now);
        return date(value)
                .map(then -> then.isBefore(now) ? Duration.ZERO : Duration.between(now, then))
                .map(wait -> Collections.min(List.of(wait, LONGEST_WAIT)));
    }

    private static Optional<Instant> date(String text) {
        return Optional.ofNullable(DateFormatter.parseHttpDate(text)).map(date -> date.toInstant());
    }
}
