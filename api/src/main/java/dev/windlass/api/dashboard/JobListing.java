package dev.windlass.api.dashboard;

import dev.windlass.api.auth.Role;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.Page;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One step through a list of jobs. A step returns quickly with the matches so far, and the page requests further steps
 * until it has {@link Page#DEFAULT_LIMIT} new rows or has made {@link #MAX_AUTOMATIC_STEPS}.
 *
 * @param rowCount the number of rows on the page, including {@code jobs}
 * @param nextUrl the URL of the next step, or null after the last
 * @param autoContinue whether the page requests {@code nextUrl} without a click
 */
public record JobListing(
        List<JobInfo> jobs, int rowCount, @Nullable String nextUrl, boolean autoContinue) {
    private static final int MAX_AUTOMATIC_STEPS = 100;

    static JobListing load(PageRequest page, JobFilter filter, Predicate<String> queues) {
        PageUrl url = page.url();
        int limit = Page.DEFAULT_LIMIT - url.getIndex("found") % Page.DEFAULT_LIMIT;
        Page<JobInfo> matches = page.authorize(Role.READ)
                .jobs()
                .glance(filter, limit, url.query().get("cursor"), queues);
        int rowCount = url.getIndex("found") + matches.items().size();
        int stepCount = url.getIndex("steps") + 1;
        boolean autoContinue = matches.items().size() < limit && stepCount < MAX_AUTOMATIC_STEPS;
        PageUrl next = url.toJobFilter()
                .with("cursor", matches.next())
                .with("found", rowCount)
                .with("steps", autoContinue ? stepCount : null);
        return new JobListing(matches.items(), rowCount, matches.next() == null ? null : next.toString(), autoContinue);
    }

    public boolean isEmpty() {
        return rowCount == 0 && nextUrl == null;
    }
}
