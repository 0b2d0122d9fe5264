package dev.windlass.job;

import java.util.function.UnaryOperator;

/** Something to be done later. Implement it with a record that carries {@link JobQueue}; its components are the payload. */
public interface Job {
    /** This job with options, for where it cannot be given them directly, such as in a batch. */
    default NewJob with(UnaryOperator<JobOptions> options) {
        NewJob job = NewJob.of(this);
        return new NewJob(job.queue(), job.payload(), options.apply(job.options()));
    }
}
