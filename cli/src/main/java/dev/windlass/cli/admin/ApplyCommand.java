package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.cli.config.Config;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.internal.json.JsonField;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code windlass apply}. */
@Command(
        name = "apply",
        description = "Stores a file's queue settings, schedules and subscriptions.",
        footer = {"  windlass apply windlass.yaml --prune --dry-run", "  windlass apply windlass.yaml --prune"})
public final class ApplyCommand implements Runnable {
    @Parameters(paramLabel = "FILE", description = "A windlass.yaml.")
    Path file;

    @Option(
            names = "--prune",
            description = "Also removes what has the file's owner and is no longer in it. Jobs are never removed.")
    boolean prune;

    @Option(names = "--dry-run", description = "Shows what would change, and changes nothing.")
    boolean dryRun;

    @Mixin
    Format format;

    record Item(String action, String kind, String name, String detail) {}

    record Applied(boolean dryRun, List<Item> items) {}

    private final Terminal terminal;
    private final Connection connection;

    ApplyCommand(Terminal terminal, Connection connection) {
        this.terminal = terminal;
        this.connection = connection;
    }

    @Override
    public void run() {
        Config config = Config.load(file, terminal.environment());
        List<Item> changes = new ArrayList<>();
        Windlass windlass = connection.client();
        try {
            for (Plan.Step step : Plan.of(config, windlass, prune)) {
                if (!dryRun) {
                    step.store().run();
                }
                if (step.action() != Plan.Action.KEEP) {
                    changes.add(new Item(JsonField.word(step.action()), step.kind(), step.name(), step.detail()));
                }
            }
        } catch (RuntimeException e) {
            if (!dryRun && !changes.isEmpty()) {
                terminal.note("Stopped after " + Text.count(changes.size(), "change") + ". It is safe to run again.");
            }
            throw e;
        }
        format.show(new Applied(dryRun, changes), () -> print(changes));
        config.queues()
                .forEach((name, queue) -> queue.settings()
                        .get()
                        .findWarning()
                        .ifPresent(warning -> terminal.note("windlass: queue " + name + ": " + warning)));
    }

    private void print(List<Item> changes) {
        for (Item item : changes) {
            terminal.line("%s %s %s%s"
                    .formatted(
                            item.action(),
                            item.kind(),
                            item.name(),
                            item.detail().isEmpty() ? "" : ": " + item.detail()));
        }
        terminal.line(
                changes.isEmpty()
                        ? "Nothing to change."
                        : (dryRun ? "Would make " : "Made ") + Text.count(changes.size(), "change") + ".");
    }
}
