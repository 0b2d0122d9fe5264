package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Exit;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Input;
import dev.windlass.cli.output.JsonItems;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.Validation;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code windlass enqueue}. */
@Command(
        name = "enqueue",
        description = "Enqueues one job and prints its id, or one job for each line of a file.",
        footer = {
            "  windlass enqueue mail '{\"to\": \"ada@example.com\"}' --delay 5m",
            "  windlass enqueue hello '{\"name\": \"Ada\"}' --wait 30s",
            "  windlass enqueue mail --file payloads.jsonl --idempotency-key spring-offer"
        })
public final class EnqueueCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "The queue.")
    String queue;

    @Parameters(index = "1", arity = "0..1", paramLabel = "PAYLOAD", description = "Any JSON value. Default: null.")
    @Nullable
    String payload;

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "Payloads as JSON Lines or one JSON array, or a dlq export; - is standard input.")
    @Nullable
    String file;

    @Option(names = "--full", description = "Each line is a whole job: {\"payload\": ..., \"delay\": \"5m\"}.")
    boolean full;

    @Option(
            names = "--wait",
            paramLabel = "DURATION",
            arity = "0..1",
            preprocessor = OptionalDuration.class,
            description = "Waits for the end, at most this long, and prints the result. Exits 1 unless it succeeded.")
    @Nullable
    String wait;

    @Mixin
    JobFlags options;

    @Mixin
    Format format;

    private final Terminal terminal;
    private final Connection connection;

    EnqueueCommand(Terminal terminal, Connection connection) {
        this.terminal = terminal;
        this.connection = connection;
    }

    @Override
    public Integer call() throws IOException {
        Validation.name("queue", queue);
        Duration timeout = wait == null ? null : Durations.parse("wait", wait);
        if (file != null && payload != null) {
            throw new InvalidInputException("", "give either a payload or --file, not both");
        }
        String source = Input.STANDARD.equals(payload) ? payload : file;
        if (source == null && full) {
            throw new InvalidInputException("full", "says what the lines of a file are, so it needs --file");
        }
        Windlass windlass = connection.client();
        if (source != null) {
            return enqueueFile(windlass, source, timeout);
        }
        NewJob job = new NewJob(queue, payload == null ? JsonText.NULL : Flags.payload(payload), options.read());
        return enqueueOne(windlass, job, timeout, terminal, format);
    }

    /** Prints the job's id or, with a {@code timeout}, its result. Returns the exit code. */
    static int enqueueOne(
            Windlass windlass, NewJob newJob, @Nullable Duration timeout, Terminal terminal, Format format) {
        Enqueued job = windlass.enqueue(newJob);
        warn(job, terminal);
        if (job.duplicate()) {
            terminal.note("An earlier job has the same key, so this is its id.");
        }
        if (timeout == null) {
            format.show(job, job.id());
            return Exit.DONE;
        }
        terminal.note("Waiting for " + job.id());
        JobResultWaiter waiter = createWaiter(windlass, timeout, terminal, format);
        waiter.addJob(job);
        return waiter.printResults(ended -> terminal.json(Json.text(ended) + "\n"));
    }

    private int enqueueFile(Windlass windlass, String source, @Nullable Duration timeout) throws IOException {
        JsonItems json = new JsonItems(terminal);
        JobResultWaiter waiter = timeout == null ? null : createWaiter(windlass, timeout, terminal, format);
        JobOptions jobOptions = options.read();
        JobFile.validateFlags(jobOptions, full);
        try (JsonValueFile values = new JsonValueFile(Input.open(source, terminal))) {
            JobFile jobs = new JobFile(windlass.runtime(), values, queue, jobOptions, full);
            long count = jobs.validateJobs();
            if (values.isArray()) {
                terminal.note("The file is one JSON array, so each element is a job.");
            }
            if (timeout != null && count > NewJob.MAX_BATCH) {
                throw new InvalidInputException(
                        "wait", "follows at most " + NewJob.MAX_BATCH + " jobs, and the file has " + count);
            }
            long duplicates =
                    jobs.enqueueJobs(terminal, waiter != null ? waiter::addJob : format.json() ? json::add : job -> {});
            String summary = "Enqueued " + Text.count(count - duplicates, "job") + " on " + queue + "."
                    + (duplicates == 0 ? "" : " Earlier jobs had the keys of " + duplicates + " more.");
            if (timeout == null) {
                format.done(summary);
            } else {
                terminal.note(summary);
            }
        }
        int code = waiter == null ? Exit.DONE : waiter.printResults(json::add);
        if (format.json()) {
            json.end();
        }
        return code;
    }

    private static JobResultWaiter createWaiter(Windlass windlass, Duration timeout, Terminal terminal, Format format) {
        return new JobResultWaiter(windlass.jobs(), timeout, terminal, format.json());
    }

    static void warn(Enqueued job, Terminal terminal) {
        if (job.warning() != null) {
            terminal.note("warning: " + job.warning());
        }
    }

    /** Keeps a bare {@code --wait} from taking the queue or the payload that follows it. */
    static final class OptionalDuration implements IParameterPreprocessor {
        @Override
        public boolean preprocess(Stack<String> args, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            boolean attached = "=".equals(info.get("separator"));
            if (!attached && (args.isEmpty() || !args.peek().matches("(?i)(\\d|pt?\\d).*"))) {
                args.push(Durations.format(Durations.LONGEST));
            }
            return false;
        }
    }
}
