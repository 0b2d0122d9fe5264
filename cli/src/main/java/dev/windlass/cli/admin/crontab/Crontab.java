package dev.windlass.cli.admin.crontab;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.cron.Cron;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a crontab says, read as Vixie cron and cronie read it.
 *
 * @param skipped the lines that cannot be translated
 * @param notes where Windlass will differ from cron, or where the crontab may not do what its writer meant
 */
public record Crontab(List<Entry> entries, List<Skipped> skipped, List<String> notes) {
    private static final int MAX_BYTES = 1 << 20;

    /**
     * One line that runs a command.
     *
     * @param user whom it runs as, in a system crontab
     * @param input what follows a {@code %}, which the command reads; empty if there is none
     * @param variables those set above it
     */
    public record Entry(
            int number, Cron cron, @Nullable String user, String command, String input, Map<String, Value> variables) {}

    /** A variable's value. */
    public sealed interface Value {
        record Literal(String text) implements Value {}

        /** A credential, which the worker reads from its environment variable of this name. */
        record Secret(String environmentName) implements Value {}
    }

    public record Skipped(int number, String text, String reason) {}

    /**
     * Reads a crontab.
     *
     * @param zone for the lines that no {@code CRON_TZ} covers
     * @param system whether it has a column of users, or null to tell from its path and its lines
     */
    public static Crontab read(InputStream in, String path, @Nullable ZoneId zone, @Nullable Boolean system)
            throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new TooLargeException("", "a crontab is at most 1 MiB; check the file's name");
        }
        String text = new String(bytes, UTF_8).replaceAll("(?m)^\\uFEFF", "");
        if (text.indexOf(0) >= 0) {
            throw new InvalidInputException("", "expected text in UTF-8, got UTF-16 or binary data; save it as UTF-8");
        }
        Crontab crontab =
                new CrontabParser(zone).parse(text.lines().map(String::strip).toList(), path, system);
        if (crontab.entries.isEmpty() && crontab.skipped.isEmpty()) {
            throw new InvalidInputException("", "the crontab has no line that runs a command");
        }
        return crontab;
    }
}
