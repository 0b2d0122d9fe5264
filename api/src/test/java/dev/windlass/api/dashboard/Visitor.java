package dev.windlass.api.dashboard;

import dev.windlass.Windlass;
import dev.windlass.api.TestApi;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.store.namespace.WorkerRegistry;
import dev.windlass.job.Enqueued;
import dev.windlass.job.NewJob;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.testing.HandWorker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Someone who has signed in, and uses the dashboard without a browser. */
record Visitor(String cookie) {
    static final String FORM = "application/x-www-form-urlencoded";

    /** Each secret says what it is for. The first is also known to {@link Servers#GUARDED}. */
    static final TestApi SITE =
            new TestApi("admin:all-admin, read:all-read, enqueue:all-enqueue, admin@mail-*:mail-admin");

    static final Visitor NOBODY = new Visitor("other=1");

    static Visitor with(String token) {
        return new Visitor(NOBODY.post("/sign-in", "token", token)
                .is(303)
                .header("set-cookie")
                .split(";", 2)[0]);
    }

    TestApi.Answer get(String path) {
        return SITE.get(path, "Cookie", cookie, "Accept", "text/html,*/*");
    }

    TestApi.Answer post(String path, String... namesAndValues) {
        return SITE.post(path, form(namesAndValues), "Cookie", cookie, "Content-Type", FORM);
    }

    /** Submits the one form that the page at {@code path} has in its main element, with its hidden fields. */
    TestApi.Answer submit(String path, String... namesAndValues) {
        return post(path, getHiddenFields(get(path), namesAndValues));
    }

    /** Returns the text of the page that {@code redirect} leads to, including its notice. */
    String follow(TestApi.Answer redirect) {
        String noticeCookie =
                String.valueOf(redirect.is(303).header("set-cookie")).split(";", 2)[0];
        return SITE.get(redirect.header("location"), "Cookie", cookie + "; " + noticeCookie)
                .is(200)
                .text();
    }

    static String form(String... namesAndValues) {
        return IntStream.range(0, namesAndValues.length / 2)
                .mapToObj(i -> PageUrl.encode(namesAndValues[2 * i]) + "=" + PageUrl.encode(namesAndValues[2 * i + 1]))
                .collect(Collectors.joining("&"));
    }

    /** The hidden fields of a page, and more, as a form would post them. */
    static String[] getHiddenFields(TestApi.Answer page, String... more) {
        Stream<String> hidden = Pattern.compile("type=\"hidden\" name=\"([^\"]*)\" value=\"([^\"]*)\"")
                .matcher(page.text().substring(page.text().indexOf("<main")))
                .results()
                .flatMap(field -> Stream.of(field.group(1), field.group(2).replace("&amp;", "&")));
        return Stream.concat(hidden, Stream.of(more)).toArray(String[]::new);
    }

    /** Fills a queue with dead jobs, and returns their ids. */
    static List<String> createDeadJobs(String queue, int jobs, String error) {
        return createDeadJobs(SITE.windlass, queue, jobs, error);
    }

    static List<String> createDeadJobs(Windlass windlass, String queue, int jobs, String error) {
        List<Enqueued> made = windlass.enqueueAll(IntStream.range(0, jobs)
                .mapToObj(n -> NewJob.of(queue, Map.of("n", n)))
                .toList());
        HandWorker worker = new HandWorker(windlass, queue);
        for (var claimed = worker.claim(200); !claimed.isEmpty(); claimed = worker.claim(200)) {
            worker.giveUp(claimed, error);
        }
        return made.stream().map(Enqueued::id).toList();
    }

    /** Stores the heartbeat of an idle worker that serves each of {@code queues} with a concurrency of 15. */
    static void registerWorker(String id, int capacity, String... queues) {
        List<WorkerInfo.Load> loads = Stream.of(queues)
                .map(queue -> new WorkerInfo.Load(queue, 15, 0))
                .toList();
        WorkerInfo worker =
                new WorkerInfo(id, "host", 1, Instant.now(), Instant.now(), false, 0, capacity, 0, loads, List.of());
        new WorkerRegistry(RedisClientRuntime.of(SITE.windlass.runtime()).redis())
                .recordHeartbeat(worker, Duration.ofMinutes(1));
    }

    static QueueInfo.Counts getCounts(String queue) {
        return SITE.windlass.queues().get(queue).counts();
    }
}
