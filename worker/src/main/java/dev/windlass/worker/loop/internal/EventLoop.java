package dev.windlass.worker.loop.internal;

import dev.windlass.worker.loop.Loop;
import dev.windlass.worker.loop.Timer;
import dev.windlass.worker.loop.internal.LoopTimer.Kind;
import dev.windlass.worker.loop.internal.Watchdog.SlowTask;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The loop, on a thread of its own or driven by hand on a virtual clock.
 *
 * <p>A turn reads the clock once, then runs a batch of due timers and a batch of tasks, so neither starves the other.
 * The batch grows while turns are quick, and falls back to one when they are not.
 */
public final class EventLoop implements Loop {
    private static final Logger LOG = LoggerFactory.getLogger(EventLoop.class);
    private static final int MAX_BATCH = 64;
    private static final long QUICK_TURN_NANOS = 1_000_000;
    private static final long IDLE = Long.MIN_VALUE;

    private final Inbox inbox = new Inbox();
    private final ArrayDeque<Runnable> microtasks = new ArrayDeque<>();
    private final TimerHeap timers = new TimerHeap();
    private final Consumer<LoopTimer> onCancel = this::forget;
    private final AtomicInteger retained = new AtomicInteger();
    private final AtomicBoolean parked = new AtomicBoolean();
    private final AtomicLong behindSince = new AtomicLong(IDLE);
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final Watchdog watchdog;
    private final @Nullable AtomicLong virtualClock;
    private volatile @Nullable Thread thread;
    private volatile boolean draining;
    private volatile boolean stopped;
    private int batch = 1;

    private EventLoop(Watchdog watchdog, @Nullable AtomicLong virtualClock) {
        this.watchdog = watchdog;
        this.virtualClock = virtualClock;
    }

    /** Starts a loop on a new thread, which keeps the JVM alive until the loop ends. */
    public static EventLoop start(String threadName, Duration slowTask) {
        return start(threadName, new Watchdog(slowTask, EventLoop::warn));
    }

    static EventLoop start(String threadName, Watchdog watchdog) {
        var loop = new EventLoop(watchdog, null);
        var thread = new Thread(loop::runOnOwnThread, threadName);
        thread.setDaemon(false);
        loop.thread = thread;
        thread.start();
        return loop;
    }

    /** A loop that runs only inside {@link #runUntilIdle()} and {@link #advance}, on a clock that starts at zero. */
    public static EventLoop manual() {
        return manual(new Watchdog(Duration.ofSeconds(1), EventLoop::warn));
    }

    static EventLoop manual(Watchdog watchdog) {
        return new EventLoop(watchdog, new AtomicLong());
    }

    @Override
    public void execute(Runnable task) {
        if (!post(Objects.requireNonNull(task, "task"))) {
            throw new RejectedExecutionException("the event loop has ended, so it takes no more tasks");
        }
    }

    @Override
    public void microtask(Runnable microtask) {
        requireInLoop("microtask");
        microtasks.add(microtask);
    }

    @Override
    public Timer after(Duration delay, Runnable callback) {
        requireInLoop("after");
        return set(Kind.ONCE, Nanos.orZero(delay), callback);
    }

    @Override
    public Timer atFixedRate(Duration period, Runnable callback) {
        requireInLoop("atFixedRate");
        return set(Kind.FIXED_RATE, Nanos.positive("period", period), callback);
    }

    @Override
    public Timer withFixedDelay(Duration delay, Runnable callback) {
        requireInLoop("withFixedDelay");
        return set(Kind.FIXED_DELAY, Nanos.positive("delay", delay), callback);
    }

    /** Fixed-delay housekeeping that does not keep a draining loop alive. Any thread may set it. */
    public Timer background(Duration period, Runnable callback) {
        return set(Kind.BACKGROUND, Nanos.positive("period", period), callback);
    }

    @Override
    public CompletionStage<Void> sleep(Duration delay) {
        var woken = new CompletableFuture<Void>();
        Timer timer = set(Kind.ONCE, Nanos.orZero(delay), () -> woken.complete(null));
        woken.whenComplete((nothing, failure) -> timer.cancel());
        return woken;
    }

    @Override
    public CompletionStage<Void> yieldNow() {
        var resumed = new CompletableFuture<Void>();
        execute(() -> resumed.complete(null));
        return resumed;
    }

    @Override
    public boolean inLoop() {
        return Thread.currentThread().equals(thread);
    }

    /** The loop's clock: {@link System#nanoTime()}, or the virtual one. */
    public long nanoTime() {
        return virtualClock == null ? System.nanoTime() : virtualClock.get();
    }

    /** How long the loop has been behind with the work at hand, a running task included. Zero when it is idle. */
    public Duration lag() {
        long since = behindSince.get();
        return since == IDLE ? Duration.ZERO : Duration.ofNanos(nanoTime() - since);
    }

    /** Keeps a draining loop alive until the matching {@link #release()}. Any thread may call either. */
    public void retain() {
        retained.incrementAndGet();
    }

    /** Undoes one {@link #retain()}. */
    public void release() {
        int before = retained.getAndUpdate(count -> Math.max(0, count - 1));
        if (before == 0) {
            throw new IllegalStateException("release() has no matching retain()");
        }
        if (before == 1 && draining) {
            post(() -> {});
        }
    }

    /** Ends the loop once no task, timer or retainer is pending. The result completes when it has ended in any way. */
    public CompletableFuture<Void> drain() {
        draining = true;
        post(() -> {});
        return ended.copy();
    }

    /** Ends the loop as soon as the running task returns, and drops all that is pending. It does not wait. */
    public void stop() {
        stopped = true;
        inbox.close();
        if (virtualClock == null) {
            LockSupport.unpark(thread);
        } else if (thread == null) {
            end();
        }
    }

    /** Runs a manual loop, on the calling thread, until nothing is ready. The clock stands still. */
    public void runUntilIdle() {
        if (virtualClock == null || thread != null) {
            throw new IllegalStateException("only a manual loop can be run by hand, and not while it is running");
        }
        thread = Thread.currentThread();
        try {
            runWhileReady();
        } finally {
            thread = null;
        }
        if (stopped) {
            end();
        }
    }

    /**
     * Moves a manual loop's clock on, running each timer at its deadline. From inside a task it runs nothing, and
     * stands for time that the task takes.
     */
    public void advance(Duration time) {
        if (virtualClock == null) {
            throw new IllegalStateException("only a manual loop has a clock that can be moved");
        }
        long target = nanoTime() + Nanos.orZero(time);
        if (inLoop()) {
            watchdog.sample(Thread.currentThread(), virtualClock.getAndSet(target));
            watchdog.sample(Thread.currentThread(), target);
            return;
        }
        runUntilIdle();
        for (LoopTimer next = timers.firstDueBy(target); next != null; next = timers.firstDueBy(target)) {
            virtualClock.set(next.deadline);
            runUntilIdle();
        }
        virtualClock.accumulateAndGet(target, Math::max);
    }

    private void runOnOwnThread() {
        Thread self = Thread.currentThread();
        var watcher = new Thread(() -> watchdog.watch(self), self.getName() + "-watchdog");
        watcher.setDaemon(true);
        try {
            watcher.start();
            for (runWhileReady(); !stopped; runWhileReady()) {
                park();
            }
        } finally {
            watcher.interrupt();
            end();
        }
    }

    private void runWhileReady() {
        long now = nanoTime();
        while (!stopped && !drained() && turn(now)) {
            long started = now;
            now = nanoTime();
            batch = now - started < QUICK_TURN_NANOS ? Math.min(2 * batch, MAX_BATCH) : 1;
        }
        batch = 1;
        behindSince.setRelease(IDLE);
    }

    private boolean drained() {
        if (draining && retained.get() == 0 && !timers.keepsLoopAlive() && inbox.closeIfEmpty()) {
            stopped = true;
        }
        return stopped;
    }

    /** Whether anything ran. */
    private boolean turn(long now) {
        long since = inbox.waitingSince(now);
        LoopTimer due = timers.firstDueBy(since);
        behindSince.setRelease(due == null ? since : due.deadline);
        int fired = fireTimers(now);
        return fired + runTasks() > 0;
    }

    private int fireTimers(long now) {
        int count = 0;
        for (LoopTimer timer; count < batch && !stopped && (timer = timers.firstDueBy(now)) != null; count++) {
            timers.remove(timer);
            Runnable callback = timer.fire();
            if (callback != null) {
                runTask(callback);
            }
            if (timer.live()) {
                timer.repeat(nanoTime());
                timers.putBack(timer);
            }
        }
        return count;
    }

    private int runTasks() {
        int count = 0;
        for (Runnable task; count < batch && !stopped && (task = inbox.poll()) != null; count++) {
            runTask(task);
        }
        return count;
    }

    private void runTask(Runnable task) {
        watchdog.taskStarts();
        for (Runnable next = task; next != null && !stopped; next = microtasks.poll()) {
            try {
                next.run();
            } catch (Throwable failure) {
                report(failure);
            }
        }
        watchdog.taskEnds();
        if (virtualClock == null) {
            // An interrupt that one task left behind is not meant for the next.
            Thread.interrupted();
        }
    }

    /** A sender adds its task and then reads {@code parked}; this does the reverse, so one always sees the other. */
    private void park() {
        Thread.interrupted();
        parked.set(true);
        LoopTimer next = timers.first();
        if (!inbox.isEmpty() || stopped) {
            // A sender may have lost the processor halfway through adding its task.
            LockSupport.parkNanos(this, inbox.isLinking() ? 50_000 : 0);
        } else if (next == null) {
            LockSupport.park(this);
        } else {
            LockSupport.parkNanos(this, next.deadline - nanoTime());
        }
        parked.set(false);
    }

    private boolean post(Runnable task) {
        boolean accepted = inbox.offer(task);
        if (parked.get() && parked.compareAndSet(true, false)) {
            LockSupport.unpark(thread);
        }
        return accepted;
    }

    private Timer set(Kind kind, long nanos, Runnable callback) {
        var timer = new LoopTimer(kind, nanoTime(), nanos, callback, onCancel);
        if (inLoop()) {
            timers.add(timer);
        } else {
            execute(() -> timers.add(timer));
        }
        return timer;
    }

    private void forget(LoopTimer timer) {
        if (inLoop()) {
            timers.remove(timer);
        } else {
            post(() -> timers.remove(timer));
        }
    }

    private void end() {
        inbox.close();
        inbox.clear();
        microtasks.clear();
        timers.clear();
        ended.complete(null);
    }

    private void requireInLoop(String method) {
        if (!inLoop()) {
            throw new IllegalStateException(method + "() belongs on the event loop, but was called on thread "
                    + Thread.currentThread().getName() + ": wrap the call in loop.execute(...)");
        }
    }

    private static void report(Throwable failure) {
        try {
            LOG.error("A task on the event loop failed", failure);
        } catch (Throwable unprintable) {
            LOG.error(
                    "A task on the event loop failed with {}",
                    failure.getClass().getName());
        }
    }

    private static void warn(SlowTask slow) {
        LOG.warn("{}. Use a blocking handler, or split the work with yieldNow().", slow.getMessage(), slow);
    }
}
