package dev.windlass.api.dashboard;

import static dev.windlass.api.dashboard.Visitor.SITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.TestApi;
import dev.windlass.job.NewJob;
import org.junit.jupiter.api.Test;

class TagPagesTest {
    private final String queue = TestApi.fresh("mail");
    private final String tag = TestApi.fresh("customer");
    private final String taggedId = addJob(queue, tag);
    private final String similarId = addJob(queue, tag + "1");
    private final Visitor admin = Visitor.with("mail-admin");

    private static String addJob(String queue, String tag) {
        return SITE.windlass.enqueue(NewJob.of(queue, 1), o -> o.tags(tag)).id();
    }

    @Test
    void aJobsTagLinksToTheJobsWithExactlyThatTag() {
        assertThat(admin.get("/jobs/" + taggedId).is(200).text()).contains("/jobs?tag=" + tag);
        assertThat(admin.get("/jobs?queue=" + queue + "&tag=" + tag).is(200).text())
                .contains(taggedId, "/erase?tag=" + tag)
                .doesNotContain(similarId);
    }

    @Test
    void erasesTheTaggedJobsOfThePermittedQueuesAfterCountingThem() {
        String forbiddenId = addJob(TestApi.fresh("billing"), tag);
        assertThat(admin.get("/erase?tag=" + tag).is(200).text()).contains("Erase 1 job<");
        admin.get("/jobs/" + taggedId).is(200);

        assertThat(admin.follow(admin.submit("/erase?tag=" + tag))).contains("Erased 1 job.");

        admin.get("/jobs/" + taggedId).is(404);
        admin.get("/jobs/" + similarId).is(200);
        assertThat(SITE.windlass.jobs().get(forbiddenId).tags()).containsExactly(tag);
    }

    @Test
    void rejectsAnErasureWithoutATag() {
        admin.post("/erase").is(400);
    }

    @Test
    void aReaderCannotErase() {
        Visitor.with("all-read").post("/erase?tag=" + tag).is(403);
    }
}
