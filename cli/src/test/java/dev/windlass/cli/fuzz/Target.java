package dev.windlass.cli.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.api.pull.PullRequestReader;
import dev.windlass.api.server.JsonBody;
import dev.windlass.api.sqs.SqsFuzzTargets;
import dev.windlass.cron.Cron;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.queue.QueueSettings;
import dev.windlass.schedule.Schedule;
import dev.windlass.spi.JobReader;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** A parser of users' input. Whatever it is given, it must refuse it as bad input or return something sound. */
record Target<T>(String name, Function<byte[], T> parser, Consumer<T> check) {
    static final List<Target<?>> ALL = List.of(
            new Target<>("cron", Target::cron, Soundness::cron),
            new Target<>("sqs", SqsFuzzTargets::readRequest, _ -> {}),
            new Target<>("sigv4", SqsFuzzTargets::verifySignature, SqsFuzzTargets::checkNotVerified),
            new Target<>("duration", input -> Durations.parse("delay", text(input)), Soundness::duration),
            new Target<>("crontab", Soundness::readCrontab, Soundness::crontab),
            new Target<>("job", input -> Soundness.prepared(List.of(JobReader.one("q", input))), Soundness::jobs),
            new Target<>("batch", input -> Soundness.prepared(JobReader.batch("q", input)), Soundness::jobs),
            new Target<>(
                    "settings",
                    input -> QueueSettings.fromJson(
                            JsonBody.withoutPayload(input).node()),
                    Soundness::settings),
            new Target<>(
                    "claim", input -> PullRequestReader.readClaim("q", input).reports(), PullSoundness::checkReports),
            new Target<>("reports", PullRequestReader::readReports, PullSoundness::checkReports),
            new Target<>("schedule", input -> Schedule.read("s", input), Soundness::schedule));

    /** Returns whether the input was accepted, and throws if it shows a fault. */
    boolean run(byte[] input) {
        T value;
        try {
            value = parser.apply(input);
        } catch (InvalidInputException refusal) {
            Soundness.refusal(refusal);
            return false;
        }
        check.accept(value);
        return true;
    }

    /** The expression is on the first line, and the zone, if it is not UTC, on the second. */
    private static Cron cron(byte[] input) {
        String[] lines = text(input).split("\n", -1);
        return Cron.of(lines[0], Cron.zone(lines.length < 2 || lines[1].isEmpty() ? "UTC" : lines[1]));
    }

    private static String text(byte[] input) {
        return new String(input, UTF_8);
    }

    @Override
    public String toString() {
        return name;
    }
}
