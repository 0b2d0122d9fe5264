package dev.windlass.spring;

import dev.windlass.job.JobQueue;
import dev.windlass.worker.handler.Attempt;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method the handler of a queue. The method takes the job and, if it wants, the {@link Attempt}. It is
 * called through the bean's proxy, so {@code @Transactional} applies, and what it returns is the job's result.
 *
 * <p>Text may hold {@code ${placeholders}}. Properties under {@code windlass.queues} override what is set here.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface JobHandler {
    /** By default, the one that the job type's {@link JobQueue} names. */
    String queue() default "";

    /** How many of its jobs each instance runs at once. */
    int concurrency() default JobMethod.DEFAULT_CONCURRENCY;

    /** With 0, the queue's own. */
    int maxAttempts() default 0;

    /** A duration such as {@code 5m}, or {@code none}. By default, the queue's own. */
    String timeout() default "";

    /** The types of event that the queue subscribes to. */
    String[] events() default {};
}
