package dev.windlass.bench.faults.check;

import dev.windlass.bench.faults.handlers.Journal.Ending;
import dev.windlass.bench.faults.handlers.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Says which fault explains what. Faults of the API or the schedulers, dropped replies, clocks, roll-outs, a full Redis,
 * its restart and resharding explain nothing: they must never make a job run again, unless they outlast the lease of a
 * pulled job.
 */
final class Causes {
    static final long SECOND = 1_000_000;

    /** How long a worker that can reach Redis may take to report an attempt, or to start one that it has claimed. */
    private static final long IN_HAND = 2 * SECOND;

    private static final long LEASE = 15 * SECOND;

    private final List<Strike> strikes;

    Causes(List<Strike> strikes) {
        this.strikes =
                strikes.stream().sorted(Comparator.comparingLong(Strike::from)).toList();
    }

    /** The kill that ended an attempt. */
    Optional<Strike> killOf(Seen attempt) {
        return attempt.ending() != Ending.NONE
                ? Optional.empty()
                : first(strike ->
                        strike.fault() == Fault.KILL && strike.victim().equals(attempt.worker()));
    }

    /** Why a job ran again, after an attempt that had not failed. Only a failover can explain a second id. */
    Optional<Strike> ofRepeat(Seen earlier, Seen later) {
        Optional<Strike> failover = failoverDuring(earlier);
        if (!earlier.id().equals(later.id())) {
            return failover;
        }
        long reportedBy = reportedBy(earlier);
        return first(strike -> losesWorkerOf(earlier, strike) && strike.overlaps(earlier.start(), reportedBy))
                .or(() -> failover)
                .or(() -> freezeDuring(later))
                .or(() -> findCauseOfExpiredPullLease(earlier, later))
                .or(() -> first(strike -> strike.fault() == Fault.AWAY
                        && earlier.ending() == Ending.STOPPED
                        && strike.overlaps(earlier.start(), earlier.end())));
    }

    /** A partition is no excuse, since a worker that cannot renew its lease has to stop its handlers in time. */
    Optional<Strike> ofOverlap(Seen earlier, Seen later) {
        return freezeDuring(earlier).or(() -> freezeDuring(later)).or(() -> failoverDuring(earlier));
    }

    /** What can have cut short the only attempt of a job that was sent at this time. */
    Optional<Strike> ofInterruption(long sentAt) {
        return first(strike -> (strike.role() == Role.REDIS
                        || (strike.role() == Role.WORKER && strike.fault().losesWorker()))
                && strike.overlaps(sentAt - IN_HAND, sentAt + 3 * IN_HAND));
    }

    /** The first trouble with Redis that ended after a job was sent. It is blamed for a loss, and never excuses one. */
    Optional<Strike> ofLoss(long sentAt) {
        return first(strike -> strike.role() == Role.REDIS && strike.to() >= sentAt);
    }

    /** The last trouble with Redis in a span of time. */
    Optional<Strike> redisTrouble(long start, long end) {
        return strikes.stream()
                .filter(strike -> strike.role() == Role.REDIS && strike.overlaps(start, end))
                .reduce((earlier, later) -> later);
    }

    boolean spansApiKill(Seen attempt) {
        return first(strike -> strike.role() == Role.API
                        && strike.fault() == Fault.KILL
                        && strike.overlaps(attempt.start(), attempt.end()))
                .isPresent();
    }

    /**
     * A pull worker reports through an API, so an API or a Redis that is unresponsive can outlast its lease. A killed API is
     * no cause, since the other API accepts the report.
     */
    private Optional<Strike> findCauseOfExpiredPullLease(Seen earlier, Seen later) {
        if (earlier.job().kind() != Kind.PULLED) {
            return Optional.empty();
        }
        return first(strike ->
                ((strike.role() == Role.API && (strike.fault() == Fault.FREEZE || strike.fault() == Fault.PARTITION))
                                || strike.fault() == Fault.AWAY)
                        && strike.overlaps(earlier.start() - IN_HAND, earlier.end() + IN_HAND)
                        && later.start() >= Math.min(strike.from(), earlier.start()) + LEASE - IN_HAND);
    }

    private Optional<Strike> failoverDuring(Seen attempt) {
        long reportedBy = reportedBy(attempt);
        return first(strike -> strike.fault().failsOver() && strike.overlaps(attempt.start() - IN_HAND, reportedBy));
    }

    /** A worker can be frozen between deciding to start an attempt and the handler's first line. */
    private Optional<Strike> freezeDuring(Seen attempt) {
        return first(strike -> strike.fault() == Fault.FREEZE
                && strike.victim().equals(attempt.worker())
                && strike.overlaps(attempt.start() - IN_HAND, attempt.end()));
    }

    /** When Redis must have heard of an attempt's end, given the times at which it could not be reached. */
    private long reportedBy(Seen attempt) {
        long time = Math.min(attempt.end(), Long.MAX_VALUE - IN_HAND) + IN_HAND;
        for (Strike strike : strikes) {
            if (strike.role() == Role.REDIS && strike.overlaps(attempt.end(), time)) {
                time = Math.max(time, strike.to() + IN_HAND);
            }
        }
        return time;
    }

    private static boolean losesWorkerOf(Seen attempt, Strike strike) {
        return strike.fault().losesWorker() && strike.victim().equals(attempt.worker());
    }

    private Optional<Strike> first(Predicate<Strike> wanted) {
        return strikes.stream().filter(wanted).findFirst();
    }
}
