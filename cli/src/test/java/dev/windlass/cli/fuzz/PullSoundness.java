package dev.windlass.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.pull.PullRequestReader;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.pull.PullStore;
import dev.windlass.spi.pull.Report;
import java.util.List;

/** What must hold of the reports that the parsers of pull requests accept. */
final class PullSoundness {
    private PullSoundness() {}

    static void checkReports(List<Report> reports) {
        assertThat(reports).hasSizeLessThanOrEqualTo(PullRequestReader.MAX_REPORTS);
        for (Report report : reports) {
            String queue = PullStore.findQueue(report.token());
            if (queue != null) {
                assertThat(report.token()).startsWith(queue + "_");
            }
            switch (report) {
                case Report.End(String _, Outcome.Succeeded(JsonText result)) when result != null -> checkJson(result);
                case Report.End(String _, Outcome.Failed failed) ->
                    assertThat(failed.failure().cause()).hasSizeLessThan(400);
                case Report.Step step -> checkJson(step.value());
                case Report.Checkpoint checkpoint -> checkJson(checkpoint.value());
                case Report.Progress progress -> checkJson(progress.value());
                case Report.End _, Report.Release _, Report.Extend _, Report.Log _ -> {}
            }
        }
    }

    /** A value is stored unparsed, and later written into responses as it is. */
    private static void checkJson(JsonText value) {
        assertThat(JsonText.parse(value.bytes())).isEqualTo(value);
    }
}
