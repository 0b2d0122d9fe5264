package dev.windlass.cli.serve;

import dev.windlass.cli.config.Config;
import dev.windlass.cli.output.Terminal;
import dev.windlass.internal.json.JsonField;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import picocli.CommandLine.Option;

/** The options of every role. Each falls back on the environment. */
final class RoleOptions {
    @Option(names = "--config", paramLabel = "FILE", description = "A windlass.yaml. Default: WINDLASS_CONFIG.")
    @Nullable
    Path config;

    @Option(
            names = "--log-format",
            paramLabel = "FORMAT",
            order = 800,
            description = "text or json. Default: WINDLASS_LOG_FORMAT, or text.")
    @Nullable
    String logFormat;

    @Option(
            names = "--log-level",
            paramLabel = "LEVEL",
            order = 801,
            description = "error, warn, info, debug or trace. Default: WINDLASS_LOG_LEVEL, or info.")
    @Nullable
    String logLevel;

    private final Terminal terminal;

    RoleOptions(Terminal terminal) {
        this.terminal = terminal;
    }

    Optional<Config> config() {
        return Optional.ofNullable(config)
                .or(() -> terminal.variable("WINDLASS_CONFIG").map(Path::of))
                .map(file -> Config.load(file, terminal.environment()));
    }

    /** Every attempt is shown only if no level has been asked for. */
    void startLogging(boolean everyAttempt) {
        Optional<Level> level = choice("--log-level", logLevel, "WINDLASS_LOG_LEVEL", Level.class);
        Logging.start(
                choice("--log-format", logFormat, "WINDLASS_LOG_FORMAT", LogLayout.Format.class)
                        .orElse(LogLayout.Format.TEXT),
                level.orElse(Level.INFO),
                everyAttempt && level.isEmpty());
    }

    private <E extends Enum<E>> Optional<E> choice(
            String option, @Nullable String given, String variable, Class<E> type) {
        return Optional.ofNullable(given)
                .map(word -> JsonField.choice(option, word, type))
                .or(() -> terminal.variable(variable).map(word -> JsonField.choice(variable, word, type)));
    }
}
