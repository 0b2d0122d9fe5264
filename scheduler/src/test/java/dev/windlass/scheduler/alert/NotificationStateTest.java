package dev.windlass.scheduler.alert;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.check.Finding;
import dev.windlass.check.Severity;
import dev.windlass.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NotificationStateTest {
    private final NotificationState state = new NotificationState();

    private static Finding finding(String id, Finding.Kind kind) {
        return new Finding(id, kind, Severity.WARNING, "queue mail", "mail", null, null, "Wrong.", "Fix.");
    }

    @Test
    void redactsACauseThatHoldsAUrl() {
        String cause = "cannot open https://files.example/export?signature=s3cret";
        Finding finding = new Finding(
                "dead-jobs:q:1",
                Finding.Kind.DEAD_JOBS,
                Severity.WARNING,
                "queue q",
                "q",
                null,
                cause,
                "1 job died of: " + cause,
                "Fix it.");
        NotificationState restored = new NotificationState();
        restored.update(List.of(finding), 1);

        assertThat(Json.text(restored.listDueAlerts(1)))
                .contains("files.example")
                .doesNotContain("s3cret");
    }

    @Test
    void aFindingThatIsOnlyHiddenIsNotResolved() {
        state.update(List.of(finding("dead:a", Finding.Kind.DEAD_JOBS)), 1);
        state.markSent(state.listDueAlerts(1), 1);

        state.update(List.of(finding("dead:*", Finding.Kind.DEAD_JOBS)), 2);

        assertThat(state.listDueAlerts(2))
                .extracting(alert -> alert.finding().id())
                .containsExactly("dead:*");
    }

    @Test
    void aFindingThatComesAndGoesQuicklyIsToldOnce() {
        List<Alert> told = new ArrayList<>();
        for (long at = 10_000; at < 600_000; at += 10_000) {
            boolean present = at < 60_000 || at % 30_000 == 0;
            state.update(present ? List.of(finding("full", Finding.Kind.REDIS_FULL)) : List.of(), at);
            told.addAll(state.listDueAlerts(at));
            state.markSent(state.listDueAlerts(at), at);
        }

        assertThat(told).extracting(Alert::state).containsExactly(Alert.State.NEW);
    }

    @Test
    void aFloodOfOneKindIsBoundedAndLeavesRoomForAnother() {
        List<Finding> findings = new ArrayList<>();
        IntStream.range(0, 2000).forEach(i -> findings.add(finding("dead:" + i, Finding.Kind.DEAD_JOBS)));
        findings.add(finding("stuck", Finding.Kind.STUCK_ATTEMPT));
        state.update(findings, 1);

        NotificationState next = new NotificationState();
        next.load(state.serialize());
        assertThat(next.listDueAlerts(1))
                .hasSize(NotificationState.MAX_ENTRIES_PER_KIND + 1)
                .isEqualTo(state.listDueAlerts(1));
        AlertMessage digest = AlertMessage.digest("id", "shop", state.listDueAlerts(1), state.getUntrackedCount());
        assertThat(digest.alerts().size() + digest.omitted()).isEqualTo(2001);
        assertThat(digest.lines()).hasSize(11);
    }
}
