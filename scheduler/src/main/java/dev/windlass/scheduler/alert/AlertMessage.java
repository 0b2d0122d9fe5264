package dev.windlass.scheduler.alert;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Ids;
import java.util.ArrayList;
import java.util.List;

/**
 * What a channel sends: one alert, or a digest of a burst of them.
 *
 * @param id the same each time that the same news is tried
 * @param title one line, with no text that users wrote but the names of queues and schedules
 * @param lines the body, as short lines of plain text with no control characters
 * @param alerts the gravest 100 at most
 * @param omitted how many more there are
 */
public record AlertMessage(
        String id, String namespace, String title, List<String> lines, List<Alert> alerts, int omitted) {
    private static final int CARRIED = 100;
    private static final int SPELLED_OUT = 10;
    private static final int LINE_LENGTH = 400;

    public AlertMessage {
        title = oneLine(title);
        lines = lines.stream().map(AlertMessage::oneLine).toList();
        alerts = List.copyOf(alerts);
    }

    /** A message for trying a channel. It has no alerts. */
    public static AlertMessage test(String namespace) {
        List<String> lines = List.of("Alerts reach this channel. Nothing is wrong.");
        return new AlertMessage(
                Ids.next(), namespace, "[" + namespace + "] Test of Windlass alerts", lines, List.of(), 0);
    }

    static AlertMessage of(String id, String namespace, Alert alert) {
        return new AlertMessage(
                id, namespace, "[" + namespace + "] " + alert.headline(), alert.details(), List.of(alert), 0);
    }

    static AlertMessage digest(String id, String namespace, List<Alert> alerts, int untracked) {
        List<String> lines = new ArrayList<>();
        alerts.stream()
                .limit(SPELLED_OUT)
                .forEach(alert ->
                        lines.add(alert.headline() + ". " + alert.finding().problem()));
        int all = alerts.size() + untracked;
        lines.add((all > lines.size() ? "And " + (all - lines.size()) + " more. " : "")
                + "`windlass doctor` lists what is wrong now, and how to fix it.");
        long resolved = alerts.stream()
                .filter(alert -> alert.state() == Alert.State.RESOLVED)
                .count();
        String title = "[" + namespace + "] Alerts: " + (all - resolved) + " open, " + resolved + " resolved";
        List<Alert> carried = alerts.subList(0, Math.min(CARRIED, alerts.size()));
        return new AlertMessage(id, namespace, title, lines, carried, all - carried.size());
    }

    /** The title and the lines, one below the other. */
    @JsonProperty
    public String text() {
        return title + "\n" + String.join("\n", lines);
    }

    private static String oneLine(String text) {
        return Strings.shorten(Strings.printable(text), LINE_LENGTH);
    }
}
