package dev.windlass.bench.contestant;

import static org.jobrunr.server.BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration;
import static org.jobrunr.server.carbonaware.CarbonAwareJobProcessingConfiguration.usingDisabledCarbonAwareJobProcessingConfiguration;

import com.zaxxer.hikari.HikariDataSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.scheduling.JobRequestScheduler;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.storage.sql.postgres.PostgresStorageProvider;

/** JobRunr on PostgreSQL. Its dashboard and its carbon-aware scheduling, which call its vendor's API, are off. */
public final class JobRunrContestant {
    private static final int MIN_POLL_INTERVAL_SECONDS = 5;
    private static final int POOL_SIZE = 10;

    private static volatile CountDownLatch remainingJobs = new CountDownLatch(0);
    private static volatile CompletableFuture<Long> firstJobNanos = new CompletableFuture<>();

    /** JobRunr's form of a job. */
    public record WelcomeRequest(long userId, String email, String template, String locale, long n)
            implements JobRequest {
        static WelcomeRequest of(int n) {
            Welcome payload = Welcome.of(n);
            return new WelcomeRequest(payload.userId(), payload.email(), payload.template(), payload.locale(), n);
        }

        @Override
        public Class<WelcomeHandler> getJobRequestHandler() {
            return WelcomeHandler.class;
        }
    }

    /** JobRunr instantiates this class by reflection. */
    public static final class WelcomeHandler implements JobRequestHandler<WelcomeRequest> {
        @Override
        public void run(WelcomeRequest request) {
            firstJobNanos.complete(System.nanoTime());
            remainingJobs.countDown();
        }
    }

    private final JobRequestScheduler scheduler;
    private final BackgroundJobServer server;

    private JobRunrContestant(String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:" + url + "&reWriteBatchedInserts=true");
        pool.setMaximumPoolSize(POOL_SIZE);
        var configuration = usingStandardBackgroundJobServerConfiguration()
                .andWorkerCount(Request.STANDARD.concurrency())
                .andPollIntervalInSeconds(MIN_POLL_INTERVAL_SECONDS)
                .andCarbonAwareJobProcessingConfiguration(usingDisabledCarbonAwareJobProcessingConfiguration());
        var jobRunr = JobRunr.configure()
                .useStorageProvider(new PostgresStorageProvider(pool))
                .useBackgroundJobServer(configuration, false)
                .initialize();
        scheduler = jobRunr.getJobRequestScheduler();
        server = jobRunr.getBackgroundJobServer();
    }

    public static void main(String[] arguments) {
        ContestantProtocol.serveRequests(Request.class, new JobRunrContestant(arguments[0])::handleRequest);
    }

    private double handleRequest(Request request) throws InterruptedException {
        if (request.operation() == Request.Operation.ENQUEUE_BULK) {
            Producers.enqueueInBatches(
                    request.jobCount(),
                    Producers.BATCH_SIZE,
                    WelcomeRequest::of,
                    jobs -> scheduler.enqueue(jobs.stream()));
            return 0;
        }
        remainingJobs = new CountDownLatch(request.jobCount());
        firstJobNanos = new CompletableFuture<>();
        server.start();
        remainingJobs.await();
        // The server's first poll comes a second after its start, and is not counted.
        double seconds = ContestantProtocol.getSecondsSince(firstJobNanos.join());
        server.stop();
        return seconds;
    }
}
