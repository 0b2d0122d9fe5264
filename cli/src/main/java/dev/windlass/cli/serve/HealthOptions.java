package dev.windlass.cli.serve;

import dev.windlass.cli.output.Terminal;
import dev.windlass.internal.json.Validation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The port of a role that has no API. */
final class HealthOptions {
    @Option(
            names = "--health-port",
            paramLabel = "N",
            description = "Serves health and metrics on all interfaces. Default: WINDLASS_HEALTH_PORT, or none.")
    @Nullable
    Integer port;

    private final Terminal terminal;

    HealthOptions(Terminal terminal) {
        this.terminal = terminal;
    }

    Optional<Integer> port() {
        return Optional.ofNullable(port)
                .or(() -> terminal.number("WINDLASS_HEALTH_PORT"))
                .map(number -> Validation.range("--health-port", number, 0, 65_535));
    }
}
