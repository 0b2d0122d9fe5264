package dev.windlass.store;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.windlass.error.ConflictException;
import dev.windlass.queue.GroupInfo;
import dev.windlass.queue.GroupSetting;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.Groups;
import dev.windlass.queue.Rate;
import dev.windlass.spi.worker.ClaimedJob;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GroupSettingsTest extends QueueFixture {
    private final Groups groups = windlass.groups();

    private void addJobs(int count, String group) {
        windlass.enqueueAll(jobs(count, _ -> job(group).with(o -> o.group(group))));
    }

    @Test
    void aGroupsRunningLimitOverridesTheQueues() {
        set(s -> s.groupMaxRunning(1));
        groups.update(QUEUE, "large", GroupSettings.NONE.maxRunning(3));
        addJobs(5, "large");
        addJobs(5, "small");

        assertThat(payloads(worker.claim(10))).containsExactlyInAnyOrder("large", "large", "large", "small");
    }

    @Test
    void aNewRunningLimitCountsTheJobsThatAreAlreadyRunning() {
        addJobs(10, "acme");
        List<ClaimedJob> running = worker.claim(2);

        groups.update(QUEUE, "acme", GroupSettings.NONE.maxRunning(3));

        assertThat(worker.claim(10)).hasSize(1);
        worker.succeed(running);
        assertThat(worker.claim(10)).hasSize(2);
    }

    @Test
    void aGroupsRateLimitAppliesToNoOtherGroup() {
        groups.update(QUEUE, "slow", GroupSettings.NONE.rateLimit(new Rate(2, ofMinutes(1))));
        addJobs(5, "slow");
        addJobs(3, "fast");

        assertThat(drain(10)).containsExactlyInAnyOrder("slow", "slow", "fast", "fast", "fast");
        pass(ofMinutes(2));
        assertThat(drain(10)).containsExactly("slow", "slow");
    }

    @Test
    void removingALimitUnblocksTheGroup() {
        groups.update(QUEUE, "acme", GroupSettings.NONE.rateLimit(new Rate(1, ofMinutes(1))));
        addJobs(4, "acme");
        assertThat(drain(10)).hasSize(1);

        groups.update(QUEUE, "acme", GroupSettings.NONE.reset(GroupSetting.RATE_LIMIT));

        assertThat(drain(10)).hasSize(3);
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aPausedGroupStartsNoJobUntilItIsResumed() {
        addJobs(2, "paused");
        addJobs(1, "active");
        groups.pause(QUEUE, "paused");

        assertThat(drain(10)).containsExactly("active");
        groups.resume(QUEUE, "paused");
        assertThat(drain(10)).containsExactly("paused", "paused");
    }

    @Test
    void aSuspectOfAPausedGroupBlocksNoOtherSuspect() {
        addJobs(1, "paused");
        addJobs(1, "active");
        for (int loss = 0; loss < 2; loss++) {
            assertThat(worker.claim(2)).hasSize(2);
            loseWorkers();
        }
        groups.pause(QUEUE, "paused");

        assertThat(drain(10)).containsExactly("active");
    }

    @Test
    void aRepeatedDeclarationDoesNotUndoAnOperatorsChange() {
        GroupSettings declared = GroupSettings.NONE.rateLimit(new Rate(5, ofMinutes(1)));
        Rate changed = new Rate(1, ofMinutes(1));
        assertThat(groups.declare(QUEUE, "acme", declared)).containsExactly("rateLimit");
        groups.update(QUEUE, "acme", GroupSettings.NONE.rateLimit(changed));

        assertThat(groups.declare(QUEUE, "acme", declared)).isEmpty();
        assertThat(groups.get(QUEUE, "acme").settings().rateLimit()).contains(changed);
        assertThat(groups.apply(QUEUE, "acme", declared)).containsExactly("rateLimit");
    }

    @Test
    void deletingTheQueueRestoresTheDeclaredSettings() {
        groups.declare(QUEUE, "declared", GroupSettings.NONE.maxRunning(1));
        groups.pause(QUEUE, "declared");
        groups.pause(QUEUE, "other");

        windlass.queues().delete(QUEUE, true);

        addJobs(2, "declared");
        assertThat(groups.listSettings(QUEUE)).isEqualTo(Map.of("declared", GroupSettings.NONE.maxRunning(1)));
        assertThat(worker.claim(10)).hasSize(1);
    }

    @Test
    void rejectsOneDeclaredGroupMoreThanTheLimit() {
        GroupSettings settings = GroupSettings.NONE.maxRunning(1);
        for (int index = 0; index < Groups.MAX_DECLARED_GROUPS; index++) {
            groups.declare(QUEUE, "tenant-" + index, settings);
        }

        assertThatThrownBy(() -> groups.declare(QUEUE, "extra", settings)).isInstanceOf(ConflictException.class);
        windlass.queues().delete(QUEUE, true);
        add(1);
        assertThat(groups.listSettings(QUEUE)).hasSize(Groups.MAX_DECLARED_GROUPS);
    }

    @Test
    void listsTheBusiestGroupsWithTheirCounts() {
        addJobs(2, "running");
        worker.claim(2);
        addJobs(1, "small");
        addJobs(5, "large");
        add("no group", o -> o.priority(-1));

        assertThat(groups.listBusiest(QUEUE, 10))
                .extracting(GroupInfo::name, GroupInfo::waiting, GroupInfo::running)
                .containsExactly(tuple("large", 5L, 0L), tuple("running", 0L, 2L), tuple("small", 1L, 0L));
    }

    @Test
    void findsTheLargeGroupsAmongThousandsOfSmallOnes() {
        windlass.enqueueAll(jobs(3000, index -> job(index).with(o -> o.group("small-" + index))));
        List.of(40, 41, 42, 43, 44).forEach(count -> addJobs(count, "large-" + count));

        assertThat(groups.listBusiest(QUEUE, 5))
                .extracting(GroupInfo::name)
                .containsExactly("large-44", "large-43", "large-42", "large-41", "large-40");
    }

    @Test
    void noneIsRejectedBecauseTheQueuesLimitWouldStillApply() {
        assertThatThrownBy(() -> GroupSettings.NONE.withText(GroupSetting.MAX_RUNNING, "none"))
                .hasMessageContaining("cannot be exempt");
    }
}
