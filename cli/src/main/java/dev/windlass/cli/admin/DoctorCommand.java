package dev.windlass.cli.admin;

import dev.windlass.check.Finding;
import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Exit;
import dev.windlass.cli.output.Format;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.job.Page;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code windlass doctor}. */
@Command(
        name = "doctor",
        description =
                "Checks Redis, queues and schedules, and says how to fix each finding. Exits with 1 unless all are notices.",
        footer = {"  windlass doctor", "  windlass doctor --json"})
public final class DoctorCommand implements Callable<Integer> {
    @Mixin
    Format format;

    private final Terminal terminal;
    private final Connection connection;

    DoctorCommand(Terminal terminal, Connection connection) {
        this.terminal = terminal;
        this.connection = connection;
    }

    @Override
    public Integer call() {
        List<Finding> findings = connection.client().checks().findings();
        long problems = findings.stream().filter(Finding::needsAction).count();
        format.show(new Page<>(findings, null), () -> {
            findings.forEach(this::print);
            terminal.line(problems == 0 ? "No problems found." : Text.count(problems, "problem") + " found.");
        });
        return problems == 0 ? Exit.DONE : Exit.FAILED;
    }

    private void print(Finding finding) {
        terminal.line(finding.severity().name() + " " + finding.kind() + ": " + finding.subject());
        terminal.line("  " + finding.problem());
        terminal.line("  " + finding.fix());
        terminal.line("");
    }
}
