package dev.windlass.api.server;

import dev.windlass.job.JobFilter;
import io.micronaut.core.annotation.AnnotationValue;
import java.util.List;
import java.util.stream.Stream;

/** The sets of query parameters that several routes accept. */
public enum QueryParameters {
    JOB_FILTER,
    /** For a route whose path names the queue. */
    QUEUE_JOB_FILTER,
    DEAD_JOB_FILTER,
    PAGING,
    BULK_CHANGE;

    /** Lists every query parameter that a route with this {@link RequiresRole} accepts. */
    public static List<String> listAccepted(AnnotationValue<RequiresRole> requirement) {
        return Stream.concat(
                        Stream.of(requirement.enumValues("querySets", QueryParameters.class))
                                .flatMap(QueryParameters::streamNames),
                        Stream.of(requirement.stringValues("query")))
                .toList();
    }

    private Stream<String> streamNames() {
        return switch (this) {
            case JOB_FILTER -> JobFilter.NAMES.stream().filter(name -> !name.equals("all"));
            case QUEUE_JOB_FILTER -> JOB_FILTER.streamNames().filter(name -> !name.equals("queue"));
            case DEAD_JOB_FILTER -> JOB_FILTER.streamNames().filter(name -> !name.equals("state"));
            case PAGING -> Stream.of("limit", "cursor");
            case BULK_CHANGE -> Stream.of("all", "dryRun", "rate");
        };
    }
}
