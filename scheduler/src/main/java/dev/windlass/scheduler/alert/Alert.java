package dev.windlass.scheduler.alert;

import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.check.Finding;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.text.Redaction;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * News of one finding.
 *
 * @param since when it was first seen
 * @param finding as it was last seen
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Alert(State state, Instant since, @Nullable Instant resolvedAt, Finding finding) {
    public Alert {
        finding = redactCause(finding);
    }

    /** Why it is news. */
    public enum State {
        NEW,
        /** It has lasted another hour. */
        ONGOING,
        RESOLVED;

        @JsonValue
        @Override
        public String toString() {
            return JsonField.word(this);
        }
    }

    /** An alert leaves the system, and a cause that an earlier release stored can hold a URL or a response body. */
    private static Finding redactCause(Finding finding) {
        String cause = finding.cause();
        if (cause == null) {
            return finding;
        }
        String redacted = Redaction.redactLine(cause);
        return new Finding(
                finding.id(),
                finding.kind(),
                finding.severity(),
                finding.subject(),
                finding.queue(),
                finding.schedule(),
                redacted,
                finding.problem().replace(cause, redacted),
                finding.fix());
    }

    String headline() {
        String word = switch (state) {
            case NEW -> finding.severity().name();
            case ONGOING -> "STILL " + finding.severity().name();
            case RESOLVED -> "RESOLVED";
        };
        return word + " " + finding.kind() + ": " + finding.subject();
    }

    List<String> details() {
        Instant began = since.truncatedTo(ChronoUnit.SECONDS);
        if (resolvedAt == null) {
            return List.of(finding.problem(), finding.fix(), "Since " + began + ".");
        }
        String lasted =
                Durations.format(ofSeconds(Duration.between(since, resolvedAt).toSeconds()));
        return List.of("It began at " + began + " and lasted " + lasted + ". As last seen:", finding.problem());
    }
}
