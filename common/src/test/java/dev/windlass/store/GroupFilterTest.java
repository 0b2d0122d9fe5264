package dev.windlass.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.dlq.Cause;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobInfo;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GroupFilterTest extends QueueFixture {
    @BeforeEach
    void addJobsOfSimilarGroups() {
        List.of("customer-42", "customer-421", "Customer-42").forEach(group -> add(1, o -> o.group(group)));
        add("customer-42");
    }

    @Test
    void listsOnlyTheExactGroup() {
        assertThat(windlass.jobs().stream(IN_QUEUE.group("customer-42")))
                .extracting(JobInfo::group)
                .containsExactly("customer-42");
    }

    @Test
    void cancelsOnlyTheExactGroup() {
        windlass.jobs().cancel(IN_QUEUE.group("customer-42"), Bulk.NOW);

        assertThat(worker.claim(10))
                .extracting(job -> job.options().group())
                .containsExactlyInAnyOrder("customer-421", "Customer-42", null);
    }

    @Test
    void summarizesOnlyTheDeadJobsOfTheGroup() {
        worker.giveUp(worker.claim(10), "rejected");

        assertThat(windlass.dlq().summary(IN_QUEUE.group("customer-42")))
                .containsExactly(new Cause(QUEUE, "rejected", 1));
    }
}
