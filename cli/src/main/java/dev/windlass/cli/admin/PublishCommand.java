package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Terminal;
import dev.windlass.error.PartialBatchException;
import dev.windlass.job.Enqueued;
import dev.windlass.json.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code windlass publish}. */
@Command(
        name = "publish",
        description = "Makes one job in each queue that subscribes to an event, and prints their ids.",
        footer = "  windlass publish user.created '{\"id\": 7}' --idempotency-key user-7")
public final class PublishCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "TYPE", description = "The type of event.")
    String type;

    @Parameters(index = "1", arity = "0..1", paramLabel = "PAYLOAD", description = "Any JSON value. Default: null.")
    String payload = "null";

    @Option(
            names = "--queue",
            split = ",",
            paramLabel = "QUEUE",
            description = "Publishes to only these subscribers, to complete a partial publish.")
    List<String> queues = new ArrayList<>();

    @Mixin
    JobFlags options;

    @Mixin
    Format format;

    private final Terminal terminal;
    private final Connection connection;

    PublishCommand(Terminal terminal, Connection connection) {
        this.terminal = terminal;
        this.connection = connection;
    }

    @Override
    public void run() {
        List<Enqueued> jobs = publishEvent();
        jobs.forEach(job -> EnqueueCommand.warn(job, terminal));
        format.show(Map.of("items", jobs), () -> jobs.forEach(job -> terminal.line(job.id())));
    }

    private List<Enqueued> publishEvent() {
        JsonText json = Flags.payload(payload);
        Windlass windlass = connection.client();
        try {
            return queues.isEmpty()
                    ? windlass.publish(type, json, _ -> options.read())
                    : windlass.publishTo(queues, type, json, _ -> options.read());
        } catch (PartialBatchException e) {
            terminal.note("To complete the fan-out, repeat the command with --queue "
                    + String.join(",", e.remainingQueues()));
            throw e;
        }
    }
}
