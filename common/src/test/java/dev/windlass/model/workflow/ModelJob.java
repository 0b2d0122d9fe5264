package dev.windlass.model.workflow;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the model knows of one job, from the operations that the simulation has performed. */
final class ModelJob {
    /** The children that one spawn created. */
    record Batch(String key, List<ModelJob> children) {}

    /** What the job's latest report suspended it on. */
    record Wait(@Nullable Batch batch, boolean signal, long deadline) {}

    final String id;
    final int depth;
    final List<Batch> batches = new ArrayList<>();

    /** The compensations that are registered, oldest first. */
    final List<ModelJob> compensations = new ArrayList<>();

    /** For a compensation, the job that registered it. */
    @Nullable
    ModelJob compensatedJob;

    @Nullable
    Wait wait;

    int signalCount;
    int seenSignalCount;
    boolean succeeded;

    /** Whether the job has ever ended. A replay can make it unfinished again. */
    boolean hasEnded;

    ModelJob(String id, int depth) {
        this.id = id;
        this.depth = depth;
    }

    Stream<ModelJob> streamChildren() {
        return batches.stream().flatMap(batch -> batch.children().stream());
    }

    @Override
    public String toString() {
        return id;
    }
}
