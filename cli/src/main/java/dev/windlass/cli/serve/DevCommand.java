package dev.windlass.cli.serve;

import dev.windlass.ClientOptions;
import dev.windlass.cli.config.Config;
import dev.windlass.cli.config.Resources;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Terminal;
import dev.windlass.worker.WorkerBuilder;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code windlass dev}. */
@Command(
        name = "dev",
        description = {
            "Runs everything in one process, with a Redis of its own if none answers.",
            "With no file it serves two sample queues, hello and flaky."
        },
        footer = {"  windlass dev", "  windlass dev --config windlass.yaml --port 9000"})
public final class DevCommand implements Callable<Integer> {
    @Mixin
    final ListenOptions listen;

    @Mixin
    final RoleOptions options;

    @Mixin
    final WorkOptions work;

    private final Terminal terminal;
    private final Connection connection;

    DevCommand(Terminal terminal, Connection connection) {
        this.listen = new ListenOptions(terminal);
        this.options = new RoleOptions(terminal);
        this.work = new WorkOptions(terminal);
        this.terminal = terminal;
        this.connection = connection;
    }

    @Override
    public Integer call() throws InterruptedException {
        Optional<Config> config = options.config();
        options.startLogging(true);
        return Roles.serve(resources -> {
            // Redis is started once the file has proved good, but has to outlast the client.
            Resources redis = resources.add(new Resources());
            Roles roles = new Roles(connection, config.orElseGet(Config::empty), resources);
            roles.api(listen);
            WorkerBuilder worker = roles.worker(work);
            boolean samples = config.isEmpty() && worker.queues().isEmpty();
            if (samples) {
                Samples.addTo(worker);
            }
            roles.otherQueues();
            roles.scheduler();
            DevRedis.ensure(connection.url(), redis);
            roles.start();

            String url = listen.url(roles.apiPort());
            String queue = worker.queues().stream().sorted().findFirst().orElse("QUEUE");
            welcome(url, samples ? Samples.tour(url, command()) : Samples.tour(url, command(), queue));
        });
    }

    private void welcome(String url, String tour) {
        String token = listen.tokens().isEmpty()
                ? ""
                : "\n  WINDLASS_TOKENS is set, so give curl -H 'Authorization: Bearer SECRET'.\n";
        ("\nWindlass is ready at " + url + "\n\n" + tour + token + "\nCtrl-C stops it.\n\n")
                .lines()
                .forEach(terminal::line);
        terminal.flush();
    }

    /** How another terminal reaches the same Redis and namespace. A URL that may hold a password is not repeated. */
    private String command() {
        String url = connection.url();
        String redis = url.matches("[\\w:/.-]+") ? url : "URL";
        return "bin/windlass"
                + (url.equals(Connection.DEFAULT_URL) ? "" : " --redis " + redis)
                + (connection.namespace().equals(ClientOptions.DEFAULT.namespace())
                        ? ""
                        : " --namespace " + connection.namespace());
    }
}
