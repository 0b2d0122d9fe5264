package dev.windlass.bench.faults;

import dev.windlass.bench.faults.check.Batch;
import dev.windlass.bench.faults.check.Batch.Answer;
import dev.windlass.bench.faults.handlers.Journal;
import dev.windlass.bench.faults.handlers.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.LongStream;

/** Sends jobs at a steady rate, whatever becomes of them, and keeps what it is told. */
final class Load {
    private static final int BATCHES_PER_SECOND = 5;
    private static final long PERIOD_MILLIS = 1000 / BATCHES_PER_SECOND;

    private final Api api;
    private final Tasks tasks;
    private final Queue<Batch> batches = new ConcurrentLinkedQueue<>();
    private final Instant began = Instant.now();
    private final long beganMicros = Journal.micros();
    private volatile boolean stopped;

    Load(Api api, Tasks tasks, Map<Kind, Integer> jobsPerSecond) {
        this.api = api;
        this.tasks = tasks;
        jobsPerSecond.forEach((kind, rate) -> tasks.start(() -> produce(kind, rate / BATCHES_PER_SECOND)));
    }

    long accepted() {
        return batches.stream()
                .filter(batch -> batch.answer() == Answer.ACCEPTED)
                .mapToLong(Batch::size)
                .sum();
    }

    /** Returns all that was sent, once it has been answered. */
    List<Batch> finish() throws InterruptedException {
        stopped = true;
        tasks.await();
        return List.copyOf(batches);
    }

    /** The ticks that the schedules owe, from just after the load began until now. */
    List<Batch> ticksDue() {
        List<Batch> ticks = new ArrayList<>();
        for (long second = began.getEpochSecond() + 2; second <= Instant.now().getEpochSecond(); second++) {
            long due = beganMicros + (second * 1000 - began.toEpochMilli()) * 1000;
            ticks.add(new Batch(Kind.TICK, Kind.tick(second, 0), Kind.SCHEDULES, due, Answer.ACCEPTED));
        }
        return ticks;
    }

    private void produce(Kind kind, int size) throws InterruptedException {
        for (long next = 0; !stopped; next += size) {
            long first = next;
            if (kind == Kind.KEYED || kind == Kind.ORDERED) {
                sendUntilAccepted(kind, first, size);
            } else if (kind == Kind.DECLARED_FLOW) {
                LongStream.range(first, first + size).forEach(number -> tasks.start(() -> sendOnce(kind, number, 1)));
            } else {
                tasks.start(() -> sendOnce(kind, first, size));
            }
            Thread.sleep(PERIOD_MILLIS);
        }
    }

    /** Jobs without a key are never sent again, so each that runs twice is the queue's doing. */
    private void sendOnce(Kind kind, long first, int size) throws InterruptedException {
        long sentAt = Journal.micros();
        Api.Reply reply = api.enqueue(kind, first, size);
        batches.add(new Batch(kind, first, reply.accepted(), sentAt, Answer.ACCEPTED));
        batches.add(new Batch(kind, first + reply.accepted(), size - reply.accepted(), sentAt, reply.rest()));
    }

    /** The next batch waits for this one, which is what gives a group its order. */
    private void sendUntilAccepted(Kind kind, long first, int size) throws InterruptedException {
        long sentAt = Journal.micros();
        boolean accepted = api.enqueue(kind, first, size).accepted() == size;
        while (!accepted && !stopped) {
            Thread.sleep(PERIOD_MILLIS);
            accepted = api.enqueue(kind, first, size).accepted() == size;
        }
        batches.add(new Batch(kind, first, size, sentAt, accepted ? Answer.ACCEPTED : Answer.UNKNOWN));
        if (kind == Kind.KEYED) {
            tasks.start(() -> api.enqueue(kind, first, size));
        }
    }
}
