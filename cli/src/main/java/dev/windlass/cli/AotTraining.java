package dev.windlass.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.cli.output.Exit;
import dev.windlass.cli.output.Terminal;
import dev.windlass.localredis.LocalRedis;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/**
 * The training run for the JVM's AOT cache, which {@code bin/windlass} and the image create. It runs the usual commands
 * against a temporary Redis.
 */
final class AotTraining {
    private static final List<String> COMMANDS = List.of(
            "--help",
            "enqueue sample {} --delay 1h --unique-key one --idempotency-key one --backoff 1s,2s",
            "enqueue sample --file - --json",
            "subscriptions set sample.made sample",
            "publish sample.made {} --json",
            "queues set sample --max-attempts 3 --rate-limit 10/1s",
            "queues list",
            "queues list --json",
            "jobs list --contains sample --since 1h",
            "jobs show --unique-key one",
            "jobs run-now --unique-key one --json",
            "jobs cancel --all --yes",
            "dlq list",
            "dlq summary",
            "dlq export",
            "dlq replay --all --yes --json",
            "workers list",
            "schedules set nightly --queue sample --cron @daily --zone Europe/Berlin",
            "schedules trigger nightly",
            "schedules list --json",
            "schedules show nightly",
            "cron @hourly",
            "audit");

    private AotTraining() {}

    public static void main(String[] args) {
        Main.prepareForShortCommand();
        try (LocalRedis redis = LocalRedis.builder().start()) {
            runCommands(redis.url(), "training").forEach(System.err::println);
        }
        System.exit(Exit.DONE);
    }

    /** Runs every command, and returns the commands that failed. */
    static List<String> runCommands(String url, String namespace) {
        Map<String, String> environment = Map.of("WINDLASS_REDIS", url, "WINDLASS_NAMESPACE", namespace);
        OutputStream discarded = OutputStream.nullOutputStream();
        return COMMANDS.stream()
                .filter(command -> {
                    var input = new ByteArrayInputStream("{}".getBytes(UTF_8));
                    Terminal terminal = new Terminal(input, discarded, discarded, environment, () -> false);
                    return Main.run(terminal, command.split(" ", -1)) != Exit.DONE;
                })
                .toList();
    }
}
