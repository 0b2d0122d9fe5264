package dev.windlass.cli.config;

import dev.windlass.error.InvalidInputException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code ${NAME}} in a file's values. */
record Variables(Map<String, String> environment) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{(?:(?<name>[A-Za-z_]\\w*)})?");

    /** The names that a part reads. */
    static List<String> namedIn(Part part) {
        return part.all()
                .flatMap(inner -> inner instanceof Part.Scalar scalar
                        ? REFERENCE.matcher(scalar.text()).results()
                        : Stream.empty())
                .map(reference -> reference.group(1))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    /** The scalar's text, with each name replaced by what the function gives for it. */
    static String fill(Part.Scalar scalar, UnaryOperator<String> values) {
        return REFERENCE.matcher(scalar.text()).replaceAll(reference -> {
            if (reference.group().equals("${")) {
                throw new InvalidInputException(scalar.path(), "expected ${NAME}, or $${ for a literal ${");
            }
            return Matcher.quoteReplacement(reference.group(1) == null ? "${" : values.apply(reference.group(1)));
        });
    }

    List<String> valuesIn(Part part) {
        return namedIn(part).stream()
                .map(environment::get)
                .filter(Objects::nonNull)
                .toList();
    }

    /** A problem with a value that came from here, in words that do not give the value away. */
    String conceal(String problem, Part at) {
        List<String> names = namedIn(at);
        // Readers shorten, split and recase what they quote, so it is not enough to look for the value in their words.
        String kept = at instanceof Part.Scalar && !names.isEmpty() ? withoutWhatCame(problem) : problem;
        String words = kept.toLowerCase(Locale.ROOT);
        boolean shown = valuesIn(at).stream()
                .map(value -> value.strip().toLowerCase(Locale.ROOT))
                .map(value -> value.substring(0, Math.min(value.length(), 16)))
                .anyMatch(start -> start.length() >= 4 && words.contains(start));
        if (!shown && (names.isEmpty() || !(at instanceof Part.Scalar))) {
            return problem;
        }
        return (shown ? "is not valid" : kept) + " (the value of " + String.join(" and ", names) + " is not shown)";
    }

    private static String withoutWhatCame(String problem) {
        return problem.startsWith("expected ") || problem.startsWith("is empty")
                ? problem.split(",? got ", 2)[0]
                : "is not valid";
    }
}
