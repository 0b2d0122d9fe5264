package dev.windlass.api.server;

import io.micronaut.context.annotation.Bean;
import io.micronaut.context.annotation.Factory;
import io.netty.util.concurrent.DefaultThreadFactory;
import jakarta.inject.Named;
import jakarta.inject.Singleton;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The bounded executors that routes run on. They are separate, so that one kind of work cannot starve another. */
@Factory
public final class Pools {
    /** Short calls that wait for Redis. */
    public static final String ADMIN = "admin";

    /** Lists of jobs. A page can be megabytes, so few are built at once. */
    public static final String SEARCH = "search";

    /** Changes to many jobs, which may be paced over hours. */
    public static final String BULK = "bulk";

    /** Parsing and checking what is to be enqueued. Nothing on it waits for Redis. */
    public static final String PARSE = "parse";

    @Singleton
    @Named(ADMIN)
    @Bean(preDestroy = "shutdownNow")
    ExecutorService admin() {
        return createPool(ADMIN, 8, new ArrayBlockingQueue<>(128));
    }

    @Singleton
    @Named(SEARCH)
    @Bean(preDestroy = "shutdownNow")
    ExecutorService search() {
        return createPool(SEARCH, 2, new ArrayBlockingQueue<>(32));
    }

    @Singleton
    @Named(BULK)
    @Bean(preDestroy = "shutdownNow")
    ExecutorService bulk() {
        return createPool(BULK, 4, new SynchronousQueue<>());
    }

    @Singleton
    @Named(PARSE)
    @Bean(preDestroy = "shutdownNow")
    ExecutorService parse() {
        return createPool(PARSE, Runtime.getRuntime().availableProcessors(), new ArrayBlockingQueue<>(4096));
    }

    private static ExecutorService createPool(String name, int threadCount, BlockingQueue<Runnable> workQueue) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threadCount,
                threadCount,
                1,
                TimeUnit.MINUTES,
                workQueue,
                new DefaultThreadFactory("windlass-api-" + name, true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
