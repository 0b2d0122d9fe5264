package dev.windlass.worker.command;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.windlass.internal.text.Strings;
import dev.windlass.json.JsonText;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.Handler;
import dev.windlass.worker.internal.external.EventAttributes;
import dev.windlass.worker.internal.external.PercentEncoding;
import dev.windlass.worker.internal.external.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs a program for each job, with the payload on its standard input. For {@code handle(queue, JsonText.class, ...)}. */
public final class CommandHandler implements Handler<JsonText> {
    /** EX_DATAERR of sysexits.h. */
    private static final int BAD_INPUT = 65;

    /** The exit codes of SIGINT and SIGTERM. */
    private static final Set<Integer> SIGNALLED = Set.of(130, 143);

    private static final int ERROR_LENGTH = 1600;
    private static final Duration GRACE = ofSeconds(3);

    /** A draining worker stops its last attempts only just before its own time is up. */
    private static final Duration GRACE_AT_SHUTDOWN = ofMillis(500);

    private static final Shutdown SHUTDOWN = new Shutdown();

    private final Command command;
    private final Secrets secrets;

    public CommandHandler(Command command) {
        this(command, List.of());
    }

    /** Hides the secrets in jobs' errors, should the program print them. */
    public CommandHandler(Command command, Collection<String> secrets) {
        this.command = command;
        this.secrets = new Secrets(secrets);
    }

    /**
     * Says that this process is about to drain and exit. Only one that catches SIGTERM itself, and so runs no shutdown hook
     * until it has drained, needs to.
     */
    public static void expectShutdown() {
        SHUTDOWN.begin();
    }

    @Override
    public void handle(JsonText payload, Attempt attempt) throws IOException, InterruptedException {
        ProcessTree tree = start(attempt);
        Pipes pipes = new Pipes(tree.process());
        int exit;
        try {
            exit = pipes.run(payload.bytes());
            attempt.throwIfStopRequested();
        } catch (Throwable stopped) {
            tree.end(SHUTDOWN.hasBegun() ? GRACE_AT_SHUTDOWN : GRACE);
            throw stopped;
        }
        tree.release();
        if (exit == 0) {
            attempt.result(pipes.output().toResult());
            return;
        }
        if (SIGNALLED.contains(exit)) {
            handBackIfShuttingDown(attempt);
        }
        String error = error(exit, secrets.redact(pipes.endOfErrors()).strip());
        throw exit == BAD_INPUT ? attempt.giveUp(error) : attempt.fail(error, null);
    }

    private ProcessTree start(Attempt attempt) throws InterruptedException {
        String key = attempt.idempotencyKey();
        Map<String, String> environment = new HashMap<>(command.env());
        environment.put("WINDLASS_JOB_ID", attempt.jobId());
        environment.put("WINDLASS_ATTEMPT", Integer.toString(attempt.number()));
        environment.put("WINDLASS_IDEMPOTENCY_KEY", Command.passes(key) ? key : PercentEncoding.encode(key, ""));
        attempt.scheduledFor()
                .ifPresent(time ->
                        environment.put("WINDLASS_SCHEDULED_FOR", DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time)));
        EventAttributes.getEncodedValue(attempt.origin(), "subject")
                .ifPresent(value -> environment.put("WINDLASS_EVENT_SUBJECT", value));
        EventAttributes.getEncodedValue(attempt.origin(), "time")
                .ifPresent(value -> environment.put("WINDLASS_EVENT_TIME", value));
        Path dir = command.dir();
        if (dir != null && !Files.isDirectory(dir)) {
            throw attempt.fail(secrets.redact("the command did not start: there is no directory " + dir), null);
        }
        try {
            return ProcessTree.start(command.arguments(), dir, environment);
        } catch (IOException e) {
            handBackIfShuttingDown(attempt);
            throw attempt.fail(secrets.redact("the command did not start: " + e.getMessage()), null);
        }
    }

    /** The worker's signal still reaches a program that is just starting, and systemd sends it to every process. */
    private static void handBackIfShuttingDown(Attempt attempt) throws InterruptedException {
        if (attempt.maxAttempts() > 1 && SHUTDOWN.beginsSoon()) {
            throw attempt.snooze(Duration.ZERO);
        }
    }

    /** Programs say last what went wrong, so that line comes first, where dead jobs are grouped by it. */
    private static String error(int exit, String errors) {
        if (errors.isEmpty()) {
            return "exit code " + exit;
        }
        String last = errors.substring(errors.lastIndexOf('\n') + 1);
        String first = "exit code " + exit + ": " + Strings.shorten(last, 300);
        if (errors.equals(last) && last.length() <= 300) {
            return first;
        }
        int from = Math.max(0, errors.length() - ERROR_LENGTH);
        return first + "\n" + errors.substring(Character.isLowSurrogate(errors.charAt(from)) ? from + 1 : from);
    }
}
