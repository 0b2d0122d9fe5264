package dev.windlass.testkit;

import dev.windlass.json.JsonText;
import dev.windlass.spi.worker.AttemptStateStore;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.LoopAttempt;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a job's attempts write, kept in memory. It also plays the crash: from then on, the attempt saves nothing. */
final class MemoryJournal implements AttemptStateStore {
    /** Unwinds the handler. It is an error, so that a handler's {@code catch (Exception e)} does not outlive its worker. */
    private static final class Crashed extends Error {
        Crashed() {
            super("the test has crashed this worker");
        }
    }

    private final Map<String, JsonText> steps = new LinkedHashMap<>();
    private final List<String> log = new ArrayList<>();
    private @Nullable JsonText checkpoint;
    private @Nullable JsonText progress;
    private @Nullable Crash planned;
    private boolean crashed;
    private int checkpoints;

    /** Starts an attempt, and returns what earlier ones saved. */
    synchronized Saved begin(@Nullable Crash crash) {
        planned = crash;
        crashed = false;
        checkpoints = 0;
        return new Saved(Map.copyOf(steps), checkpoint);
    }

    /** Whether the attempt has crashed, now that it has got this far. */
    synchronized boolean crashedBy(Crash.Moment moment, String name) {
        crashed |= planned != null && planned.isAt(moment, name);
        return crashed;
    }

    synchronized boolean hasCrashed() {
        return crashed;
    }

    void pass(Crash.Moment moment, String name) {
        if (crashedBy(moment, name)) {
            throw new Crashed();
        }
    }

    /** A store is called only when a step ends, so the start of a step is intercepted on the attempt. */
    LoopAttempt observeSteps(Attempt attempt) {
        Class<?>[] types = {LoopAttempt.class};
        return (LoopAttempt) Proxy.newProxyInstance(types[0].getClassLoader(), types, (_, method, arguments) -> {
            if (method.getName().startsWith("step")) {
                pass(Crash.Moment.BEFORE_STEP, (String) arguments[0]);
            }
            try {
                return method.invoke(attempt, arguments);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        });
    }

    @Override
    public synchronized CompletableFuture<Void> saveStep(String name, JsonText value) {
        pass(Crash.Moment.BEFORE_SAVE, name);
        steps.put(name, value);
        pass(Crash.Moment.AFTER_STEP, name);
        return flush();
    }

    @Override
    public synchronized CompletableFuture<Void> saveCheckpoint(JsonText value) {
        checkpoint = crashed ? checkpoint : value;
        pass(Crash.Moment.AFTER_CHECKPOINT, Integer.toString(++checkpoints));
        return flush();
    }

    @Override
    public synchronized void progress(JsonText value) {
        progress = crashed ? progress : value;
    }

    synchronized @Nullable JsonText progress() {
        return progress;
    }

    @Override
    public synchronized void log(String message) {
        if (!crashed) {
            log.add(message);
        }
    }

    synchronized List<String> log() {
        return List.copyOf(log);
    }

    synchronized List<String> steps() {
        return List.copyOf(steps.keySet());
    }

    @Override
    public CompletableFuture<Void> flush() {
        return CompletableFuture.completedFuture(null);
    }
}
