package dev.windlass.cli.admin;

import dev.windlass.cli.output.Text;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobAction;
import java.util.Locale;

/** The words for a {@link JobAction}, such as "Cancel" and "Cancelled". */
record ActionLabel(String imperative, String pastTense) {
    static ActionLabel of(JobAction action) {
        return switch (action) {
            case REPLAY -> new ActionLabel("Replay", "Replayed");
            case RUN_NOW -> new ActionLabel("Bring forward", "Brought forward");
            case CANCEL -> new ActionLabel("Cancel", "Cancelled");
            case DELETE, DELETE_DEAD -> new ActionLabel("Delete", "Deleted");
        };
    }

    /** Such as "Cancelled 3 jobs. Skipped 1." or, for a dry run, "Would cancel 3 jobs." */
    String summarize(Bulk.Result result) {
        if (result.dryRun()) {
            return "Would " + imperative.toLowerCase(Locale.ROOT) + " "
                    + Text.count(result.matched() - result.skipped(), "job")
                    + (result.skipped() == 0 ? "." : ", and skip " + result.skipped() + ".");
        }
        return pastTense + " " + Text.count(result.changed(), "job") + "."
                + (result.skipped() == 0 ? "" : " Skipped " + result.skipped() + ".");
    }
}
