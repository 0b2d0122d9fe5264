package dev.windlass.api.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.AuthorizedQueues;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import dev.windlass.dlq.Cause;
import dev.windlass.error.NotFoundException;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.Page;
import dev.windlass.queue.QueueInfo;
import dev.windlass.spi.JobLines;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.annotation.ExecuteOn;
import jakarta.inject.Named;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The lists of jobs, by state and by cause of death. */
@Controller
@ExecuteOn(Pools.SEARCH)
final class JobListPages {
    private final Pages pages;
    private final ExecutorService searches;

    JobListPages(Pages pages, @Named(Pools.SEARCH) ExecutorService searches) {
        this.pages = pages;
        this.searches = searches;
    }

    @Get("/jobs")
    HttpResponse<?> listJobs(Request request) {
        return serveList(request, "jobs", JobListPages::renderJobs);
    }

    @Get("/dlq")
    HttpResponse<?> listDeadJobs(Request request) {
        return serveList(request, "dlq", JobListPages::renderDeadJobs);
    }

    /** A batch is read only after the client has received the previous one, so memory use is bounded. */
    @Get("/dlq/export")
    HttpResponse<?> exportDeadJobs(Request request) {
        return pages.serve(request, page -> {
            JobFilter filter = page.parseJobFilter().state(JobState.DEAD);
            Function<@Nullable String, Page<JobInfo>> read =
                    cursor -> page.authorize(Role.READ).jobs().list(filter, 200, cursor);
            Flux<byte[]> lines = Mono.just(read.apply(null))
                    .expand(batch -> batch.next() == null
                            ? Mono.empty()
                            : Mono.fromFuture(
                                    () -> CompletableFuture.supplyAsync(() -> read.apply(batch.next()), searches)))
                    .map(batch -> batch.items().stream()
                            .map(job -> JobLines.exported(job) + "\n")
                            .collect(Collectors.joining())
                            .getBytes(UTF_8));
            return HttpResponse.ok(lines)
                    .contentType("application/jsonl")
                    .header("x-accel-buffering", "no")
                    .header("content-disposition", "attachment; filename=\"dead.jsonl\"");
        });
    }

    /** If the filter is invalid, {@code template} is rendered with the filter form and no rows. */
    private HttpResponse<?> serveList(Request request, String template, Pages.Handler list) {
        return pages.serve(
                request,
                Pages.withErrorPage(
                        page -> findJobById(page)
                                .<MutableHttpResponse<?>>map(job -> page.redirect("/jobs/" + job.id()))
                                .orElseGet(() -> list.respond(page)),
                        page -> renderFilterError(page, template)));
    }

    /** The counts on the tabs depend only on the queue, so they are shown unless the queue is the invalid part. */
    private static MutableHttpResponse<?> renderFilterError(PageRequest page, String template) {
        List<QueueInfo> queues = page.authorize(Role.READ).queues().list();
        List<QueueInfo> chosen = queues.stream()
                .filter(queue -> !page.url().has("queue")
                        || queue.name().equals(page.url().get("queue")))
                .toList();
        List<String> names = queues.stream().map(QueueInfo::name).toList();
        return page.render(template, Map.of("names", names, "chosen", chosen, "causes", List.of()));
    }

    /** Returns the job whose whole id is the search text. */
    private static Optional<JobInfo> findJobById(PageRequest page) {
        AuthorizedClient client = page.authorize(Role.READ);
        String id = page.url().toJobFilter().get("contains").strip();
        try {
            return !page.isScripted() && client.permission().allowsJob(id)
                    ? Optional.of(client.jobs().get(id))
                    : Optional.empty();
        } catch (NotFoundException _) {
            return Optional.empty();
        }
    }

    private static MutableHttpResponse<?> renderMoreRows(PageRequest page, JobFilter filter) {
        return page.render("jobRows", Map.of("listing", JobListing.load(page, filter, _ -> true)));
    }

    private static MutableHttpResponse<?> renderJobs(PageRequest page) {
        JobFilter filter = page.parseJobFilter();
        if (page.isScripted()) {
            return renderMoreRows(page, filter);
        }
        AuthorizedQueues queues = page.authorize(Role.READ).queues();
        List<QueueInfo> chosen = filter.queue() == null ? queues.list() : List.of(queues.get(filter.queue()));
        List<JobState> states = filter.state() == null ? List.of(JobState.values()) : List.of(filter.state());
        Set<String> candidateQueues = chosen.stream()
                .filter(queue -> states.stream().anyMatch(state -> mayContain(queue, state)))
                .map(QueueInfo::name)
                .collect(Collectors.toSet());
        return page.render(
                "jobs",
                Map.of(
                        "names", queues.names(),
                        "chosen", chosen,
                        "actions", JobActionLabel.listApplicable(filter.state()),
                        "listing", JobListing.load(page, filter, candidateQueues::contains)));
    }

    private static boolean mayContain(QueueInfo queue, JobState state) {
        long total = state == JobState.SUCCEEDED
                ? queue.totals().succeeded()
                : queue.totals().cancelled();
        return QueueColumn.counting(state).map(column -> column.of(queue)).orElse(total) > 0;
    }

    /** The causes are read from counters, so they ignore the search. */
    private static MutableHttpResponse<?> renderDeadJobs(PageRequest page) {
        JobFilter filter = page.parseJobFilter().state(JobState.DEAD);
        if (page.isScripted()) {
            return renderMoreRows(page, filter);
        }
        AuthorizedClient client = page.authorize(Role.READ);
        List<Cause> causes = client.jobs()
                .summarizeDead(filter.queue() == null ? JobFilter.ANY : JobFilter.ANY.queue(filter.queue()));
        Set<String> candidateQueues = causes.stream().map(Cause::queue).collect(Collectors.toSet());
        return page.render(
                "dlq",
                Map.of(
                        "names", client.queues().names(),
                        "causes", causes,
                        "actions", JobActionLabel.listApplicable(JobState.DEAD),
                        "listing", JobListing.load(page, filter, candidateQueues::contains)));
    }
}
