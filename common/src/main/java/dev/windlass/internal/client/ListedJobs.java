package dev.windlass.internal.client;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobInfo;
import dev.windlass.job.internal.Pages;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a cursor that keeps a job from being listed again after it moves to a later index or position. It holds
 * digests of up to {@link #MAX_DIGESTS} jobs of the cursor's queue. When it is full, a listing of all states continues with the
 * records, and a listing of one state also excludes the jobs that have entered that state since the first one was listed.
 *
 * @param firstListedAt epoch milliseconds by Redis's clock
 */
record ListedJobs(long firstListedAt, List<String> digests) {
    static final ListedJobs NONE = new ListedJobs(0, List.of());

    private static final int MAX_DIGESTS = 200;
    private static final int DIGEST_LENGTH = 7;
    private static final Pattern ENCODED =
            Pattern.compile("(\\d{1,15})-(\\p{Alnum}{1," + MAX_DIGESTS * DIGEST_LENGTH + "})");

    static ListedJobs decode(String text) {
        Matcher parts = ENCODED.matcher(text);
        if (!parts.matches() || parts.group(2).length() % DIGEST_LENGTH != 0) {
            throw Pages.badCursor();
        }
        String joined = parts.group(2);
        return new ListedJobs(
                Long.parseLong(parts.group(1)),
                IntStream.range(0, joined.length() / DIGEST_LENGTH)
                        .mapToObj(i -> joined.substring(i * DIGEST_LENGTH, (i + 1) * DIGEST_LENGTH))
                        .toList());
    }

    String encode() {
        return firstListedAt + "-" + String.join("", digests);
    }

    ListedJobs add(Stream<String> ids, long listedAt) {
        return new ListedJobs(
                digests.isEmpty() ? listedAt : firstListedAt,
                Stream.concat(digests.stream(), ids.map(ListedJobs::computeDigest))
                        .limit(MAX_DIGESTS)
                        .toList());
    }

    boolean isFull() {
        return digests.size() == MAX_DIGESTS;
    }

    boolean contains(String id) {
        return !digests.isEmpty() && digests.contains(computeDigest(id));
    }

    /** Whether {@code job} may be one of the listed jobs for which there was no capacity. */
    boolean mayContain(JobInfo job) {
        Stream<@Nullable Instant> transitionTimes = Stream.concat(
                Stream.of(job.finishedAt()),
                job.attempts().stream().map(attempt -> requireNonNullElse(attempt.finishedAt(), attempt.startedAt())));
        return isFull() && transitionTimes.anyMatch(time -> time != null && time.toEpochMilli() > firstListedAt);
    }

    private static String computeDigest(String id) {
        return Ids.digest(id).substring(0, DIGEST_LENGTH);
    }
}
