package dev.windlass.cli.admin;

import dev.windlass.job.JobOption;
import dev.windlass.job.JobOptions;
import java.util.List;
import picocli.CommandLine.Command;

/** A flag for each job option. */
@Command
final class JobFlags extends DescriptorFlags<JobOption> {
    JobFlags() {
        super(List.of(JobOption.values()));
    }

    JobOptions read() {
        return applyGivenFlags(JobOptions.NONE, JobOptions::withText);
    }
}
