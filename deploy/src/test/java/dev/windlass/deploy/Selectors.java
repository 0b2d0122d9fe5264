package dev.windlass.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Looks for what Prometheus queries name in the text of a scrape. */
final class Selectors {
    private static final Pattern SELECTOR = Pattern.compile("(windlass_\\w+)(\\{[^}]*}|)");
    private static final Pattern LABEL = Pattern.compile("(\\w+)=~?\"([^\"]*)\"");

    private Selectors() {}

    /** The metrics, and the values of their labels, that no sample has. */
    static List<String> unmatched(List<String> queries, String scrape) {
        List<MatchResult> selectors =
                SELECTOR.matcher(String.join("\n", queries)).results().toList();
        assertThat(selectors).isNotEmpty();
        List<String> unmatched = new ArrayList<>();
        for (MatchResult selector : selectors) {
            String name = selector.group(1);
            List<String> wanted = new ArrayList<>(List.of(""));
            for (MatchResult label : LABEL.matcher(selector.group(2)).results().toList()) {
                for (String value : label.group(2).split("\\|", -1)) {
                    wanted.add(label.group(1) + "=\"" + value + "\"");
                }
            }
            List<String> samples =
                    scrape.lines().filter(line -> line.matches(name + "[{ ].*")).toList();
            wanted.stream()
                    .filter(label -> samples.stream().noneMatch(sample -> sample.contains(label)))
                    .forEach(label -> unmatched.add(name + " " + label));
        }
        return unmatched;
    }
}
