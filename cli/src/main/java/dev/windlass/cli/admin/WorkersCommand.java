package dev.windlass.cli.admin;

import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Table;
import dev.windlass.cli.output.Text;
import dev.windlass.queue.WorkerInfo;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code windlass workers}. */
@Command(
        name = "workers",
        description = "Shows the living workers.",
        addMethodSubcommands = false,
        footer = "  windlass workers list")
public record WorkersCommand(Connection connection) {
    @Command(
            name = "list",
            description = "Lists the living workers, with how many of each queue's slots are in use.",
            footer = "  windlass workers list")
    void list(@Mixin Format format) {
        Table<WorkerInfo> table = new Table<WorkerInfo>()
                .text("WORKER", WorkerInfo::id)
                .text("STATE", WorkersCommand::state)
                .text("STARTED", WorkerInfo::startedAt)
                .number("RUNNING", WorkerInfo::running)
                .number("LOOP LAG", worker -> Text.elapsed(worker.loopLagMs()))
                .text("QUEUES", WorkersCommand::loads);
        format.list(connection.client().workers().list(), table, "No worker is alive.");
    }

    private static String state(WorkerInfo worker) {
        return !worker.stuck().isEmpty() ? worker.stuck().size() + " stuck" : worker.draining() ? "draining" : "active";
    }

    private static String loads(WorkerInfo worker) {
        return Text.brief(
                worker.queues().stream()
                        .map(load -> load.name() + " " + load.running() + "/" + load.concurrency())
                        .collect(Collectors.joining(", ")),
                100);
    }
}
