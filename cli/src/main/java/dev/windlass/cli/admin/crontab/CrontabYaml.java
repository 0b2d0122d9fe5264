package dev.windlass.cli.admin.crontab;

import dev.windlass.internal.json.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a crontab as the lines of a {@code windlass.yaml}: a queue and a schedule for each command. */
public final class CrontabYaml {
    /** Cron has no limit, and this is one that overlapping runs of one command will not meet by chance. */
    private static final int CONCURRENCY = 100;

    private CrontabYaml() {}

    public static List<String> of(Crontab crontab) {
        List<String> queues = new ArrayList<>(List.of("queues:"));
        List<String> schedules = new ArrayList<>(List.of("schedules:"));
        JobNames names = new JobNames();
        EnvironmentBlocks environment = new EnvironmentBlocks();
        for (Crontab.Entry entry : crontab.entries()) {
            String name = names.next(entry);
            queues.addAll(formatQueue(name, entry, environment));
            schedules.addAll(List.of(
                    "  " + name + ":  # " + entry.cron().describe(),
                    "    queue: " + name,
                    "    cron: " + quote(entry.cron().expression()),
                    "    zone: " + quote(entry.cron().zone().getId()),
                    "    overlap: allow",
                    "    missed: skip"));
        }
        List<String> lines = new ArrayList<>();
        lines.add("# Imported from a crontab. As in cron, a command has one attempt and no timeout, its runs may");
        lines.add("# overlap, and a tick that is missed is not made up for.");
        for (Crontab.Skipped line : crontab.skipped()) {
            lines.add("# Line " + line.number() + " was left out: " + line.reason());
            if (!SecretVariables.containsSecret(line.text())) {
                lines.add("#   " + line.text().replace('\t', ' '));
            }
        }
        if (!crontab.entries().isEmpty()) {
            lines.addAll(environment.getLines());
            lines.addAll(queues);
            lines.addAll(schedules);
        }
        return lines;
    }

    private static List<String> formatQueue(String name, Crontab.Entry entry, EnvironmentBlocks environment) {
        String user = entry.user();
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("SHELL", quote("/bin/sh"));
        variables.put("PATH", quote("/usr/bin:/bin"));
        entry.variables().forEach((variable, value) -> variables.put(variable, formatValue(value)));
        List<String> lines = new ArrayList<>(List.of(
                "  " + name + ":  # line " + entry.number() + (user == null ? "" : "; run its worker as " + user),
                "    command: [" + variables.get("SHELL") + ", -c, " + quote(formatUserExport(entry) + script(entry))
                        + "]",
                "    dir: " + variables.getOrDefault("HOME", "\"${HOME}\""),
                "    env:",
                "      <<: " + environment.addVariables(variables)));
        if (user != null) {
            lines.addAll(List.of("      LOGNAME: " + quote(user), "      USER: " + quote(user)));
        }
        lines.addAll(List.of("    maxAttempts: 1", "    timeout: none", "    concurrency: " + CONCURRENCY));
        return lines;
    }

    private static String formatValue(Crontab.Value value) {
        return switch (value) {
            case Crontab.Value.Literal(String text) -> quote(text);
            case Crontab.Value.Secret(String environmentName) -> Json.text("${" + environmentName + "}");
        };
    }

    /** Cron sets LOGNAME and USER to the crontab's owner. A user crontab does not name its owner, so the shell asks. */
    private static String formatUserExport(Crontab.Entry entry) {
        if (entry.user() != null) {
            return "";
        }
        String user = entry.variables().containsKey("USER") ? "" : " USER=\"$LOGNAME\"";
        return "LOGNAME=$(command -p id -un); export LOGNAME" + user + "; ";
    }

    /** A worker puts the payload on standard input, where cron puts nothing, or the text after a {@code %}. */
    private static String script(Crontab.Entry entry) {
        if (entry.input().isEmpty()) {
            return "exec </dev/null; " + entry.command();
        }
        String end = "EOF";
        while (entry.input().lines().anyMatch(end::equals)) {
            end += "_";
        }
        return "exec <<'" + end + "'\n" + entry.input() + end + "\n" + entry.command();
    }

    /** A JSON string is a YAML one too. In a crontab <code>${</code> is for the shell, so the file must not expand it. */
    static String quote(String text) {
        return Json.text(text.replace("${", "$${"));
    }
}
