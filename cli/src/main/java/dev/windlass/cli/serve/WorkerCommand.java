package dev.windlass.cli.serve;

import dev.windlass.cli.config.Config;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Terminal;
import dev.windlass.error.InvalidInputException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code windlass worker}. */
@Command(
        name = "worker",
        description = "Runs jobs, with the file's handlers and those of plug-ins.",
        footer = {
            "  windlass worker --config windlass.yaml",
            "  windlass worker --config windlass.yaml --queues mail,backup --health-port 8081",
            "  windlass worker --plugins plugins/"
        })
public final class WorkerCommand implements Callable<Integer> {
    @Mixin
    final RoleOptions options;

    @Mixin
    final WorkOptions work;

    @Mixin
    final HealthOptions health;

    private final Connection connection;

    WorkerCommand(Terminal terminal, Connection connection) {
        this.options = new RoleOptions(terminal);
        this.work = new WorkOptions(terminal);
        this.health = new HealthOptions(terminal);
        this.connection = connection;
    }

    @Override
    public Integer call() throws InterruptedException {
        Config config = options.config().orElseGet(Config::empty);
        options.startLogging(false);
        return Roles.serve(resources -> {
            Roles roles = new Roles(connection, config, resources);
            if (roles.worker(work).queues().isEmpty()) {
                throw new InvalidInputException(
                        "",
                        "there is nothing to run; give --config a file in which a queue has a handler, or give --plugins");
            }
            roles.healthPort(health);
            roles.start();
        });
    }
}
