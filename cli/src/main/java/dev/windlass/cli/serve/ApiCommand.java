package dev.windlass.cli.serve;

import dev.windlass.cli.config.Config;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Terminal;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code windlass api}. */
@Command(
        name = "api",
        description = "Serves the HTTP API and the dashboard.",
        footer = {"  windlass api", "  WINDLASS_TOKENS=admin:$SECRET windlass api --host 0.0.0.0 --config windlass.yaml"
        })
public final class ApiCommand implements Callable<Integer> {
    @Mixin
    final ListenOptions listen;

    @Mixin
    final RoleOptions options;

    private final Connection connection;

    ApiCommand(Terminal terminal, Connection connection) {
        this.listen = new ListenOptions(terminal);
        this.options = new RoleOptions(terminal);
        this.connection = connection;
    }

    @Override
    public Integer call() throws InterruptedException {
        Config config = options.config().orElseGet(Config::empty);
        options.startLogging(false);
        return Roles.serve(resources -> {
            Roles roles = new Roles(connection, config, resources);
            roles.api(listen);
            roles.start();
        });
    }
}
