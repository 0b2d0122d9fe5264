package dev.windlass.cli.admin.crontab;

import dev.windlass.cli.admin.crontab.Crontab.Value;
import dev.windlass.cron.Cron;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a crontab's lines in order, since a variable holds for the lines below it. */
final class CrontabParser {
    private static final Pattern VARIABLE = Pattern.compile("(?s)([A-Za-z_]\\w*+)\\s*+=\\s*+(.*)");
    // Cron takes a "-" before a line to mean "do not log".
    private static final Pattern ENTRY = Pattern.compile("(?s)-?(@\\S++|[\\d*]\\S*+(?:\\s++\\S++){4})\\s++(.+)");
    private static final Pattern USER = Pattern.compile("(?s)([A-Za-z_][\\w.-]*+)\\s++(.+)");
    private static final Pattern SYSTEM_PATH = Pattern.compile("/etc/crontab|(.*/)?cron\\.d/[^/]+");
    private static final Pattern POSIX_SHELL = Pattern.compile("(.*/)?(a|ba|da|k|mk|z)?sh");
    private static final Pattern SYSTEM_HEADER =
            Pattern.compile("(?i)#.*\\s(dow|\\*)\\s++user(-?name)?\\s++command\\b.*");
    private static final Pattern SHELL_BUILTIN =
            Pattern.compile("cd|test|echo|sleep|source|export|command|umask|if|for");
    /** Usual accounts that no usual program shares a name with. */
    private static final Set<String> ACCOUNTS =
            Set.of("root", "www-data", "nobody", "daemon", "apache", "postgres", "ubuntu", "ec2-user");

    private static final char NO_BREAK_SPACE = '\u00a0';
    private static final char UNDECODED = '\uFFFD';

    private final @Nullable ZoneId machineZone;
    private final List<Crontab.Entry> entries = new ArrayList<>();
    private final List<Crontab.Skipped> skipped = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Map<String, List<String>> secretValuesByName = new HashMap<>();
    private Map<String, Value> variables = Map.of();
    private String shell = "sh";
    private @Nullable ZoneId zone;

    CrontabParser(@Nullable ZoneId machineZone) {
        this.machineZone = machineZone;
        this.zone = machineZone;
    }

    Crontab parse(List<String> lines, String path, @Nullable Boolean system) {
        boolean hasUsers = system != null ? system : looksLikeSystem(lines, path);
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1);
            if (!line.isEmpty() && !line.startsWith("#")) {
                read(number, line, hasUsers);
            }
        }
        if (hasUsers) {
            notes.add("read as a system crontab, with a user before each command. A worker runs commands as its own"
                    + " user, so start one as each user, with --queues for that user's queues");
        }
        return new Crontab(entries, skipped, List.copyOf(notes));
    }

    private boolean looksLikeSystem(List<String> lines, String path) {
        List<String[]> commands = lines.stream()
                .map(ENTRY::matcher)
                .filter(Matcher::matches)
                .map(entry -> entry.group(2).split("\\s+", 2))
                .toList();
        if (SYSTEM_PATH.matcher(path).matches()
                || lines.stream().anyMatch(SYSTEM_HEADER.asMatchPredicate())
                || commands.stream().anyMatch(words -> words.length == 2 && ACCOUNTS.contains(words[0]))) {
            return true;
        }
        if (!commands.isEmpty() && commands.stream().allMatch(CrontabParser::mayStartWithUser)) {
            notes.add("read " + Strings.quote(commands.get(0)[0]) + " as a program; if it is a user, add --system");
        }
        return false;
    }

    private static boolean mayStartWithUser(String[] words) {
        return words.length == 2
                && words[0].matches("[A-Za-z_][\\w.-]*")
                && !JobNames.isWrapper(words[0])
                && !SHELL_BUILTIN.matcher(words[0]).matches()
                && "-<>|&;%".indexOf(words[1].charAt(0)) < 0;
    }

    private void read(int number, String line, boolean hasUsers) {
        Matcher variable = VARIABLE.matcher(line);
        Matcher entry = ENTRY.matcher(line);
        if (line.indexOf(UNDECODED) >= 0) {
            skipped.add(new Crontab.Skipped(number, line, "it is not UTF-8; save the file as UTF-8"));
        } else if (variable.matches()) {
            set(number, variable.group(1), unquote(variable.group(2)));
        } else if (!entry.matches()) {
            String reason = "expected five time fields and a command, or NAME=value"
                    + (line.indexOf(NO_BREAK_SPACE) < 0 ? "" : "; it has a no-break space, so type a plain one");
            skipped.add(new Crontab.Skipped(number, line, reason));
        } else if (zone == null) {
            throw new InvalidInputException(
                    "line " + number,
                    "cron used its machine's zone, which the file does not name; give it with --zone, such as"
                            + " --zone Europe/Berlin, or set CRON_TZ above this line");
        } else {
            try {
                entries.add(entry(number, Cron.of(entry.group(1), zone), entry.group(2), hasUsers));
            } catch (InvalidInputException e) {
                skipped.add(new Crontab.Skipped(number, line, e.problem()));
            }
        }
    }

    private static String unquote(String value) {
        return value.matches("(?s)\".*\"|'.*'") ? value.substring(1, value.length() - 1) : value;
    }

    private void set(int number, String name, String value) {
        if (name.equals("CRON_TZ")) {
            try {
                zone = value.isEmpty() ? machineZone : Cron.zone(value);
            } catch (InvalidInputException e) {
                throw new InvalidInputException("line " + number, "CRON_TZ: " + e.problem());
            }
            notes.add("CRON_TZ is applied, as in cronie. Debian's and Ubuntu's cron ignores it and uses the machine's"
                    + " zone; if the crontab ran there, remove the CRON_TZ line and import again with --zone");
        } else if (name.equals("SHELL")) {
            shell = value;
        } else if (name.equals("MAILTO") && !value.isEmpty()) {
            notes.add("output is kept as the job's result, not sent to MAILTO; add alerts to hear of failures");
        } else if (name.equals("RANDOM_DELAY")) {
            notes.add("RANDOM_DELAY is not applied, so commands start on time");
        } else if (name.equals("TZ")) {
            notes.add("as in cron, TZ is passed to commands, and has no effect on when they start");
        }
        variables = new LinkedHashMap<>(variables);
        variables.put(
                name,
                SecretVariables.isSecret(name, value) ? addSecret(number, name, value) : new Value.Literal(value));
    }

    /** Each further value of one variable needs an environment variable of its own. */
    private Value addSecret(int lineNumber, String name, String value) {
        List<String> values = secretValuesByName.computeIfAbsent(name, _ -> new ArrayList<>());
        if (!values.contains(value)) {
            values.add(value);
        }
        int index = values.indexOf(value);
        String environmentName = index == 0 ? name : name + "_" + (index + 1);
        notes.add("line " + lineNumber + ": " + name + " looks like a credential, so its value is not written; set "
                + environmentName + " in the worker's environment");
        return new Value.Secret(environmentName);
    }

    private Crontab.Entry entry(int number, Cron cron, String rest, boolean hasUsers) {
        Matcher user = USER.matcher(rest);
        if (hasUsers && !user.matches()) {
            throw new InvalidInputException(
                    "", "expected a user and then a command; if there are no users, add --no-system");
        }
        // These options of cron's own are about mail and logs.
        String text = (hasUsers ? user.group(2) : rest).replaceFirst("^(-[nq]\\s+){1,2}", "");
        if (text.matches("(?s)[*?]\\s.*")) {
            throw new InvalidInputException("", "it has a sixth time field, which cron takes for the command");
        }
        if (!POSIX_SHELL.matcher(shell).matches()) {
            throw new InvalidInputException("", "SHELL is " + Strings.quote(shell) + "; expected one like sh or bash");
        }
        StringBuilder command = new StringBuilder();
        int end = commandEnd(text, command);
        if (end > 0 && end < text.length() && "+'\"".indexOf(text.charAt(end - 1)) >= 0) {
            notes.add("line " + number + ": as in cron, the command ends at the first %, and the rest is its input;"
                    + " if that was not meant, write \\%");
        }
        return new Crontab.Entry(
                number,
                cron,
                hasUsers ? user.group(1) : null,
                command.toString(),
                input(text.substring(Math.min(end + 1, text.length()))),
                variables);
    }

    /** Copies the text up to its first unescaped {@code %}, and returns where that is. Only {@code \%} loses its backslash. */
    private static int commandEnd(String text, StringBuilder command) {
        int at = 0;
        for (; at < text.length() && text.charAt(at) != '%'; at++) {
            if (text.charAt(at) == '\\' && at + 1 < text.length() && text.charAt(++at) != '%') {
                command.append('\\');
            }
            command.append(text.charAt(at));
        }
        return at;
    }

    private static String input(String text) {
        String lines = text.replaceAll("(?<!\\\\)%", "\n").replace("\\%", "%");
        return lines.isEmpty() || lines.endsWith("\n") ? lines : lines + "\n";
    }
}
