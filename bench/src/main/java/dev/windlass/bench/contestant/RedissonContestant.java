package dev.windlass.bench.contestant;

import java.io.Serializable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RExecutorService;
import org.redisson.api.RedissonClient;
import org.redisson.api.WorkerOptions;
import org.redisson.config.Config;

/** Redisson's executor service, the JVM peer. It keeps no history. */
public final class RedissonContestant {
    private static volatile CountDownLatch left = new CountDownLatch(0);

    /** Redisson ships a task's class with it, so it has to stand alone. */
    public static final class Task implements Runnable, Serializable {
        private static final long serialVersionUID = 1;

        @Nullable
        Welcome payload;

        @Override
        public void run() {
            ran();
        }
    }

    private RedissonContestant() {}

    public static void ran() {
        left.countDown();
    }

    private static Task task(int n) {
        Task task = new Task();
        task.payload = Welcome.of(n);
        return task;
    }

    private static RedissonClient connect(String url) {
        Config config = new Config();
        config.useSingleServer().setAddress(url);
        return Redisson.create(config);
    }

    public static void main(String[] arguments) {
        RExecutorService producer = connect(arguments[0]).getExecutorService("bench");
        ContestantProtocol.serveRequests(Request.class, request -> {
            if (request.operation() == Request.Operation.ENQUEUE_BULK) {
                Producers.enqueueInBatches(
                        request.jobCount(),
                        Producers.BATCH_SIZE,
                        RedissonContestant::task,
                        tasks -> producer.execute(tasks.toArray(Runnable[]::new)));
                return 0;
            }
            left = new CountDownLatch(request.jobCount());
            RedissonClient worker = connect(arguments[0]);
            long started = System.nanoTime();
            worker.getExecutorService("bench")
                    .registerWorkers(WorkerOptions.defaults().workers(request.concurrency()));
            left.await();
            double seconds = ContestantProtocol.getSecondsSince(started);
            worker.shutdown(0, 1, TimeUnit.SECONDS);
            return seconds;
        });
    }
}
