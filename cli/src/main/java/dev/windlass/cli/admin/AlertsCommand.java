package dev.windlass.cli.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.windlass.cli.config.Config;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Exit;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Terminal;
import dev.windlass.error.InvalidInputException;
import dev.windlass.job.Page;
import dev.windlass.scheduler.alert.AlertMessage;
import dev.windlass.scheduler.alert.Alerts;
import dev.windlass.scheduler.alert.Channel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code windlass alerts}. */
@Command(
        name = "alerts",
        description = "Tries the channels that alerts go to.",
        addMethodSubcommands = false,
        footer = "  windlass alerts test --config windlass.yaml")
public record AlertsCommand(Terminal terminal, Connection connection) {
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Trial(
            String channel, boolean delivered, @Nullable String error) {}

    @Command(
            name = "test",
            description = "Sends a test message to each of the file's channels. It needs no Redis.",
            footer = "  windlass alerts test --config windlass.yaml")
    int test(
            @Option(
                            names = "--config",
                            paramLabel = "FILE",
                            description = "Default: WINDLASS_CONFIG, or windlass.yaml.")
                    @Nullable
                    Path named,
            @Mixin Format format)
            throws InterruptedException {
        Path file = named != null
                ? named
                : Path.of(terminal.variable("WINDLASS_CONFIG").orElse("windlass.yaml"));
        List<Channel> channels = Config.load(file, terminal.environment()).alerts();
        if (channels.isEmpty()) {
            throw new InvalidInputException("", file + " has no alerts; add one, such as \"alerts: [{slack: URL}]\"");
        }
        List<Trial> trials = new ArrayList<>();
        for (int i = 0; i < channels.size(); i++) {
            trials.add(send(Alerts.label(channels, i), channels.get(i)));
        }
        format.show(
                new Page<>(trials, null),
                () -> trials.forEach(trial -> terminal.line(
                        trial.channel() + ": " + (trial.delivered() ? "delivered" : "failed: " + trial.error()))));
        return trials.stream().allMatch(Trial::delivered) ? Exit.DONE : Exit.FAILED;
    }

    private Trial send(String label, Channel channel) throws InterruptedException {
        try {
            channel.send(AlertMessage.test(connection.namespace()));
            return new Trial(label, true, null);
        } catch (IOException e) {
            return new Trial(label, false, e.getMessage());
        }
    }
}
