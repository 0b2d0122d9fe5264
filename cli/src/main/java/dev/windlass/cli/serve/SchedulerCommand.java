package dev.windlass.cli.serve;

import dev.windlass.cli.config.Config;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Terminal;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code windlass scheduler}. */
@Command(
        name = "scheduler",
        description = "Fires schedules and raises alerts. Run two, and one stands by.",
        footer = "  windlass scheduler --config windlass.yaml --health-port 8082")
public final class SchedulerCommand implements Callable<Integer> {
    @Mixin
    final RoleOptions options;

    @Mixin
    final HealthOptions health;

    @Option(
            names = "--plugins",
            paramLabel = "DIR",
            description = "Looks for the run log's JDBC driver in DIR. Default: WINDLASS_PLUGINS.")
    @Nullable
    Path plugins;

    private final Terminal terminal;
    private final Connection connection;

    SchedulerCommand(Terminal terminal, Connection connection) {
        this.options = new RoleOptions(terminal);
        this.health = new HealthOptions(terminal);
        this.terminal = terminal;
        this.connection = connection;
    }

    @Override
    public Integer call() throws InterruptedException {
        Config config = options.config().orElseGet(Config::empty);
        options.startLogging(false);
        return Roles.serve(resources -> {
            Roles roles = new Roles(connection, config, resources);
            if (config.runLog().isPresent()) {
                Optional.ofNullable(plugins)
                        .or(() -> terminal.variable("WINDLASS_PLUGINS").map(Path::of))
                        .map(Plugins::createClassLoader)
                        .ifPresent(Thread.currentThread()::setContextClassLoader);
            }
            roles.scheduler();
            roles.healthPort(health);
            roles.start();
        });
    }
}
