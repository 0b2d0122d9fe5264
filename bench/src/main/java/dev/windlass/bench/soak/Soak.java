package dev.windlass.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.Windlass;
import dev.windlass.bench.Receiver;
import dev.windlass.bench.RedisStats;
import dev.windlass.bench.Table;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.queue.QueueInfo;
import dev.windlass.worker.WorkerPlugin;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs the three roles under a mixed load, and fails if what one of them or Redis holds grows. The first quarter of the
 * time is for warming up. Growth is the least of the last quarter's samples less that of the second's: a leak
 * raises the floor, and a burst of work only the peaks.
 */
public final class Soak {
    private static final int SAMPLES = 60;

    private record Series(String process, Measure measure) {}

    private final Map<Series, List<Double>> samples = new LinkedHashMap<>();
    private final List<String> faults = new ArrayList<>();

    private Soak() {}

    /** Takes 20 minutes, or as many as {@code SOAK_MINUTES} says. */
    public static void run() throws IOException, InterruptedException {
        Duration length = ofMinutes(Long.parseLong(requireNonNullElse(System.getenv("SOAK_MINUTES"), "20")));
        Path directory = prepare();
        System.err.println("The logs are in " + directory);
        try (LocalRedis redis = LocalRedis.builder().start();
                Receiver receiver = new Receiver()) {
            Map<String, String> environment = Map.of(
                    "WINDLASS_REDIS",
                    redis.url(),
                    "WINDLASS_CONFIG",
                    "windlass.yaml",
                    "WINDLASS_PLUGINS",
                    "plugins",
                    "RECEIVER",
                    receiver.url());
            try (Role worker = new Role("worker", directory, environment);
                    Role scheduler = new Role("scheduler", directory, environment);
                    Role api = new Role("api", directory, environment);
                    MixedLoad load = new MixedLoad(api.port, List.of(api, worker, scheduler))) {
                Soak soak = new Soak();
                soak.watch(List.of(api, worker, scheduler), redis, length);
                soak.reportGrowth();
                soak.reportLoad(redis, load);
                for (Role role : List.of(api, worker, scheduler)) {
                    Table.row("Peak resident MiB of " + role.name, Table.number(role.peakResident()));
                }
                if (!soak.faults.isEmpty()) {
                    throw new IllegalStateException("The soak failed: " + String.join("; ", soak.faults));
                }
            }
        }
    }

    private static Path prepare() throws IOException {
        Path directory = Files.createTempDirectory("windlass-soak");
        Files.write(directory.resolve("windlass.yaml"), resource("windlass.yaml"));
        Path plugin = Files.createDirectory(directory.resolve("plugins")).resolve("soak.jar");
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(plugin))) {
            jar.putNextEntry(new JarEntry("META-INF/services/" + WorkerPlugin.class.getName()));
            jar.write(SoakHandlers.class.getName().getBytes(UTF_8));
            jar.putNextEntry(new JarEntry(SoakHandlers.class.getName().replace('.', '/') + ".class"));
            jar.write(resource("SoakHandlers.class"));
        }
        return directory;
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream input = requireNonNull(Soak.class.getResourceAsStream(name))) {
            return input.readAllBytes();
        }
    }

    private void watch(List<Role> roles, LocalRedis redis, Duration length) throws IOException, InterruptedException {
        long started = System.nanoTime();
        for (int sample = 1; sample <= SAMPLES; sample++) {
            TimeUnit.NANOSECONDS.sleep(started + length.toNanos() / SAMPLES * sample - System.nanoTime());
            for (Role role : roles) {
                role.sample().forEach((measure, value) -> add(role.name, measure, value));
            }
            add("Redis", Measure.REDIS, RedisStats.of(redis, "used_memory") / Role.MIB);
            System.err.println(sample + "/" + SAMPLES + ": "
                    + samples.values().stream()
                            .map(values -> Table.number(values.get(values.size() - 1)))
                            .toList());
        }
    }

    private void add(String process, Measure measure, double value) {
        samples.computeIfAbsent(new Series(process, measure), series -> new ArrayList<>())
                .add(value);
    }

    private void reportGrowth() {
        Table.start("Soak", List.of("Least of", "Second quarter", "Third", "Last", "May grow by"));
        samples.forEach((series, values) -> {
            String name = series.process() + ": " + series.measure().title;
            List<Double> quarters = IntStream.of(1, 2, 3)
                    .mapToObj(quarter -> least(values, quarter))
                    .toList();
            Table.row(Stream.of(
                            Stream.of(name),
                            quarters.stream().map(Table::number),
                            Stream.of(Table.number(series.measure().drift)))
                    .flatMap(cells -> cells)
                    .toList());
            if (quarters.get(2) - quarters.get(0) > series.measure().drift) {
                faults.add(name + " grew");
            }
        });
    }

    private static double least(List<Double> values, int quarter) {
        int size = SAMPLES / 4;
        return Collections.min(values.subList(quarter * size, (quarter + 1) * size));
    }

    /** A role that did no work would hold steady too. */
    private void reportLoad(LocalRedis redis, MixedLoad load) {
        Table.start("Its load", List.of("What", "How many"));
        try (Windlass windlass = Windlass.connect(redis.url(), options -> options.timeout(ofMinutes(1)))) {
            List<QueueInfo> queues = windlass.queues().list();
            total("Jobs enqueued", queues, QueueInfo.Totals::enqueued);
            total("Jobs that succeeded", queues, QueueInfo.Totals::succeeded);
            total("Jobs cancelled or expired", queues, QueueInfo.Totals::cancelled);
            total("Deaths", queues, QueueInfo.Totals::died);
            total("Failed attempts", queues, QueueInfo.Totals::failedAttempts);
            queues.stream()
                    .filter(queue ->
                            queue.totals().succeeded() + queue.totals().died() == 0 || queue.oldestWaitingMs() > 30_000)
                    .forEach(queue -> faults.add("the jobs of " + queue.name() + " do not run"));
        }
        Table.row("Connections to the API", Table.number((double) load.turns()));
        Table.row("Of those, with a call that failed", Long.toString(load.failures()));
        if (load.failures() > load.turns() / 1000) {
            faults.add("more than one call in a thousand failed");
        }
    }

    private void total(String name, List<QueueInfo> queues, ToLongFunction<QueueInfo.Totals> count) {
        long total = queues.stream().map(QueueInfo::totals).mapToLong(count).sum();
        Table.row(name, Table.number((double) total));
        if (total == 0) {
            faults.add(name + ": none");
        }
    }
}
