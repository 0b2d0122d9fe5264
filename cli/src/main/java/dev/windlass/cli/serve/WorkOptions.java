package dev.windlass.cli.serve;

import dev.windlass.Windlass;
import dev.windlass.cli.config.Config;
import dev.windlass.cli.config.Resources;
import dev.windlass.cli.output.Terminal;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a worker runs. */
final class WorkOptions {
    @Option(
            names = "--queues",
            paramLabel = "QUEUE",
            split = ",",
            description = "Runs only these. Default: WINDLASS_QUEUES, or all that have a handler.")
    @Nullable
    List<String> queues;

    @Option(
            names = "--plugins",
            paramLabel = "DIR",
            description = "Adds the Java handlers of the jars in DIR. Default: WINDLASS_PLUGINS.")
    @Nullable
    Path plugins;

    private final Terminal terminal;

    WorkOptions(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Adds the handlers of the plug-ins and the file. It reads the environment only for the queues that will run. */
    WorkerBuilder describe(Windlass windlass, Config config, Resources resources) {
        WorkerBuilder worker = Worker.on(windlass);
        resources.setClient(windlass);
        Optional.ofNullable(plugins)
                .or(() -> terminal.variable("WINDLASS_PLUGINS").map(Path::of))
                .ifPresent(directory -> Plugins.register(directory, worker, windlass));
        Set<String> handled = new TreeSet<>(worker.queues());
        config.queues().forEach((name, queue) -> queue.handler().ifPresent(handler -> handled.add(name)));
        Set<String> chosen = chosen(handled);
        config.queues().forEach((name, queue) -> {
            if (chosen.contains(name)) {
                queue.handler().ifPresent(handler -> handler.get().bind(worker, name, resources));
                worker.configure(name, queue::over);
            }
        });
        config.tune(worker);
        return worker.only(chosen);
    }

    private Set<String> chosen(Set<String> handled) {
        List<String> asked = queues != null
                ? queues
                : terminal.variable("WINDLASS_QUEUES")
                        .map(names -> List.of(names.split(",")))
                        .orElse(List.copyOf(handled));
        Set<String> chosen = asked.stream().map(String::strip).collect(Collectors.toSet());
        for (String queue : chosen) {
            if (!handled.contains(queue)) {
                throw new InvalidInputException(
                        "--queues",
                        Strings.quote(queue) + " has no handler"
                                + (handled.isEmpty() ? "" : "; " + Strings.hint(queue, handled)));
            }
        }
        return chosen;
    }
}
