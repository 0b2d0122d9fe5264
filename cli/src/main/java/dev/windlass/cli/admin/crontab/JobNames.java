package dev.windlass.cli.admin.crontab;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names each line's queue and schedule after the program that it runs, and its user if it has one. */
final class JobNames {
    private static final Pattern PREAMBLE = Pattern.compile("cd|test|\\[\\[?|\\.|source|sleep|export|command|umask|if");
    private static final Pattern WRAPPER = Pattern.compile(
            "nice|ionice|nohup|flock|timeout|env|exec|sudo|chronic|then|run-parts|(ba|da|z)?sh|(php|python|ruby|perl|node)[\\d.]*");
    private static final Pattern NO_PROGRAM = Pattern.compile("[-\\d].*|.*=.*|.*\\.lock");
    private static final int LONGEST = 40;

    private final Set<String> taken = new HashSet<>();
    private final Map<String, Integer> uses = new HashMap<>();

    static boolean isWrapper(String program) {
        return WRAPPER.matcher(program).matches();
    }

    String next(Crontab.Entry entry) {
        String user = entry.user() == null ? "" : entry.user() + "-";
        String words =
                (user + program(entry.command())).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        String base = ("cron-" + words.substring(0, Math.min(words.length(), LONGEST)))
                .replace("--", "-")
                .replaceFirst("-$", "");
        String name = base;
        while (!taken.add(name)) {
            name = base + "-" + (uses.merge(base, 1, Integer::sum) + 1);
        }
        return name;
    }

    private static String program(String command) {
        return Stream.of(command.split("[;&|(){}]"))
                .map(part -> List.of(part.split("[<>]", 2)[0].strip().split("\\s+")))
                .filter(words -> !PREAMBLE.matcher(words.get(0)).matches())
                .flatMap(List::stream)
                .filter(word -> !NO_PROGRAM.matcher(word).matches())
                .map(word -> word.substring(word.lastIndexOf('/') + 1).replaceFirst("\\.(sh|py|php|rb|pl|js|jar)$", ""))
                .filter(word -> !word.isEmpty() && !isWrapper(word))
                .findFirst()
                .orElse("job");
    }
}
