package dev.windlass.cli.admin;

import static java.util.Objects.requireNonNull;

import dev.windlass.Windlass;
import dev.windlass.cli.config.FlowFile;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Exit;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Input;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.error.ConflictException;
import dev.windlass.error.WindlassException;
import dev.windlass.flow.FlowInfo;
import dev.windlass.internal.json.Durations;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code windlass flows}. */
@Command(
        name = "flows",
        description = "Starts and shows flows: graphs of jobs, batches and signals.",
        addMethodSubcommands = false,
        footer = {"  windlass flows start month-end.yaml", "  windlass flows show windlass.flows_4fQx9KmT02aZr7Bc"})
public record FlowsCommand(Terminal terminal, Connection connection) {
    @Command(
            name = "start",
            description = "Starts the flow in a YAML or JSON file, and prints its id.",
            footer = {
                "  windlass flows start month-end.yaml --idempotency-key month-end-2030-01",
                "  windlass flows start month-end.yaml --wait 10m"
            })
    int start(
            @Parameters(paramLabel = "FILE", description = "The flow; - is standard input.") String file,
            @Option(
                            names = "--wait",
                            paramLabel = "DURATION",
                            arity = "0..1",
                            preprocessor = EnqueueCommand.OptionalDuration.class,
                            description =
                                    "Waits at most this long, and prints the result. Exits 1 unless it succeeded.")
                    @Nullable
                    String wait,
            @Option(names = "--dry-run", description = "Only validates the file.") boolean dryRun,
            @Mixin JobFlags flags,
            @Mixin Format format)
            throws IOException {
        Duration timeout = wait == null ? null : Durations.parse("wait", wait);
        NewJob flow;
        try (InputStream input = Input.open(file, terminal)) {
            flow = FlowFile.readJob(Path.of(file), input)
                    .with(options -> flags.applyGivenFlags(options, JobOptions::withText));
        }
        if (dryRun) {
            format.show(flow.payload(), "The flow is valid.");
            return Exit.DONE;
        }
        return EnqueueCommand.enqueueOne(connection.client(), flow, timeout, terminal, format);
    }

    @Command(
            name = "show",
            description = "Shows a flow with the state of each node.",
            footer = "  windlass flows show windlass.flows_4fQx9KmT02aZr7Bc")
    void show(@Parameters(paramLabel = "ID", description = "The flow.") String id, @Mixin Format format) {
        FlowInfo flow = connection.client().flows().get(id);
        format.show(flow, () -> WorkflowView.showFlow(flow, terminal));
    }

    @Command(
            name = "add",
            description = "Adds the jobs of a file to an open batch.",
            footer = "  windlass flows add windlass.flows_4fQx9KmT02aZr7Bc invoices --file customers.jsonl")
    void add(
            @Parameters(paramLabel = "ID", description = "The flow.") String id,
            @Parameters(paramLabel = "NODE", description = "Its open batch.") String nodeName,
            @Option(
                            names = "--file",
                            paramLabel = "FILE",
                            required = true,
                            description = "Payloads as JSON Lines or one JSON array; - is standard input.")
                    String file,
            @Option(names = "--full", description = "Each line is a whole job: {\"payload\": ..., \"delay\": \"5m\"}.")
                    boolean full,
            @Option(names = "--idempotency-key", paramLabel = "KEY", description = "Makes the command safe to repeat.")
                    @Nullable
                    String key)
            throws IOException {
        Windlass windlass = connection.client();
        String queue = requireNonNull(
                windlass.flows().getDefinition(id).getOpenBatch(nodeName).queue());
        try (JsonValueFile values = new JsonValueFile(Input.open(file, terminal))) {
            JobFile jobs = new JobFile(windlass.runtime(), values, queue, JobOptions.NONE, full);
            long jobCount = jobs.validateJobs();
            AtomicLong addedCount = new AtomicLong();
            try {
                jobs.forEachBatch(batch -> {
                    windlass.flows().addJobs(id, nodeName, batch, key == null ? null : key + ":" + addedCount);
                    addedCount.addAndGet(batch.size());
                });
            } catch (WindlassException e) {
                throw addedCount.get() == 0
                        ? e
                        : new ConflictException(
                                e.getMessage() + ". The first " + addedCount + " of " + jobCount + " jobs were added");
            }
            terminal.line("Added " + Text.count(jobCount, "job") + " to " + nodeName + ".");
        }
    }

    @Command(
            name = "close",
            description = "Closes an open batch, which then ends with its last job.",
            footer = "  windlass flows close windlass.flows_4fQx9KmT02aZr7Bc invoices")
    void close(
            @Parameters(paramLabel = "ID", description = "The flow.") String id,
            @Parameters(paramLabel = "NODE", description = "Its open batch.") String nodeName) {
        connection.client().flows().closeBatch(id, nodeName);
        terminal.line("Closed " + nodeName + ".");
    }
}
