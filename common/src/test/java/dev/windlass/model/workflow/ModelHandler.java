package dev.windlass.model.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowEntry.ChildKind;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.spi.workflow.WorkflowSnapshot;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.spi.workflow.WorkflowUpdate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Runs one claimed job: checks that it may run now, performs random workflow operations, and chooses its outcome. */
record ModelHandler(Simulation simulation, ModelJob job, ClaimedJob claim, WorkflowStore store) {
    private static final int MAX_DEPTH = 2;
    private static final String SIGNAL_WAIT_KEY = WorkflowKeys.createSignalWaitKey("go");

    /** Checks the rules for the claim, and returns the job's workflow state. */
    WorkflowSnapshot checkClaim() {
        WorkflowSnapshot snapshot = store.load();
        assertThat(job.succeeded).as("%s runs after its success", job).isFalse();
        assertThat(snapshot.streamEntries(WorkflowEntry.ReceivedSignal.class))
                .as("the signals of %s", job)
                .hasSize(job.signalCount);
        if (job.wait != null) {
            checkResumption(job.wait);
        }
        if (job.compensatedJob != null && !job.hasEnded) {
            checkCompensationOrder(job.compensatedJob);
        }
        job.wait = null;
        job.seenSignalCount = job.signalCount;
        return snapshot;
    }

    private void checkResumption(ModelJob.Wait wait) {
        simulation.observeStates();
        if (wait.deadline() <= store.nowMillis()) {
            simulation.cover("resumed by deadline");
        } else if (wait.batch() != null) {
            assertThat(wait.batch().children())
                    .as("the children that %s was resumed for", job)
                    .allMatch(child -> child.hasEnded);
            simulation.cover("resumed by children");
        } else {
            assertThat(wait.signal() && job.signalCount > 0)
                    .as("%s was resumed for a signal", job)
                    .isTrue();
            simulation.cover("resumed by signal");
        }
    }

    private void checkCompensationOrder(ModelJob owner) {
        Map<String, JobState> states = simulation.observeStates();
        int index = owner.compensations.indexOf(job);
        assertThat(index).as("the index of compensation %s", job).isNotNegative();
        assertThat(states.get(owner.id)).as("the owner of %s", job).isIn(JobState.DEAD, JobState.CANCELLED);
        assertThat(owner.streamChildren())
                .as("the children of %s", owner)
                .allMatch(child -> states.get(child.id).finished());
        assertThat(owner.compensations.subList(index + 1, owner.compensations.size()))
                .as("newer compensations")
                .allMatch(newer -> newer.hasEnded);
        assertThat(owner.compensations.subList(0, index))
                .as("older compensations")
                .noneMatch(older -> states.containsKey(older.id));
        simulation.cover("compensation ran");
    }

    Outcome chooseOutcome(WorkflowSnapshot snapshot, boolean draining) {
        boolean mayGrow = !draining && job.depth < MAX_DEPTH && job.compensatedJob == null;
        if (mayGrow && simulation.isChosen(40)) {
            addCompensation();
        }
        if (mayGrow && simulation.isChosen(50)) {
            return suspend(new ModelJob.Wait(spawnBatch(), false, WorkflowEntry.NO_DEADLINE));
        }
        Outcome outcome = chooseEnd(snapshot, draining);
        if (!(outcome instanceof Outcome.Suspended)) {
            store.flush().join();
        }
        return outcome;
    }

    private Outcome chooseEnd(WorkflowSnapshot snapshot, boolean draining) {
        if (!draining && simulation.isChosen(30)) {
            return Outcome.GaveUp.permanently(Failure.of("failed"));
        }
        if (!draining && simulation.isChosen(30)) {
            long deadline = simulation.isChosen(70) ? store.nowMillis() + 3000 : WorkflowEntry.NO_DEADLINE;
            store.add(
                    new WorkflowUpdate.Put(WorkflowKeys.createUniqueKey(), new WorkflowEntry.Sleep("sleep", deadline)));
            return suspend(new ModelJob.Wait(null, true, deadline));
        }
        for (ModelJob.Batch batch : job.batches) {
            if (((WorkflowEntry.Children) snapshot.entries().get(batch.key())).progress()
                    != WorkflowEntry.Progress.COMPLETE) {
                return suspend(new ModelJob.Wait(batch, false, WorkflowEntry.NO_DEADLINE));
            }
        }
        boolean hasFailedChild = snapshot.streamEntries(WorkflowEntry.Children.class)
                .anyMatch(entry -> entry.counts().failed() > 0);
        return hasFailedChild && !draining
                ? new Outcome.GaveUp(Failure.of("a child failed"), "child-failed")
                : new Outcome.Succeeded(null);
    }

    private Outcome suspend(ModelJob.Wait wait) {
        job.wait = wait;
        return store.suspend(List.of(wait.batch() != null ? wait.batch().key() : SIGNAL_WAIT_KEY), wait.deadline());
    }

    private ModelJob.Batch spawnBatch() {
        String key = WorkflowKeys.createUniqueKey();
        String prefix = WorkflowKeys.createUniqueKey();
        String queue = simulation.chooseQueue();
        int count = simulation.isChosen(50) ? 1 : 3;
        NewJob child = NewJob.of(queue, 0).with(options -> simulation.isChosen(30) ? options.group("g") : options);
        ChildKind kind = count == 1 ? ChildKind.SINGLE : ChildKind.BATCH;
        if (count > 1) {
            store.add(new WorkflowUpdate.AddChildren(key, key, kind, prefix, List.of(child), 0, false));
        }
        int offset = count > 1 ? 1 : 0;
        store.add(new WorkflowUpdate.AddChildren(
                key, key, kind, prefix, Collections.nCopies(count - offset, child), offset, true));
        var batch = new ModelJob.Batch(
                key,
                IntStream.range(0, count)
                        .mapToObj(index ->
                                simulation.addJob(WorkflowKeys.formatChildId(queue, prefix, index), job.depth + 1))
                        .toList());
        job.batches.add(batch);
        return batch;
    }

    private void addCompensation() {
        String key = WorkflowKeys.createUniqueKey();
        String queue = simulation.chooseQueue();
        store.add(new WorkflowUpdate.AddCompensation(key, key, key, NewJob.of(queue, 0), null, null));
        ModelJob compensation = simulation.addJob(WorkflowKeys.formatChildId(queue, key, 0), job.depth + 1);
        compensation.compensatedJob = job;
        job.compensations.add(compensation);
    }
}
