package dev.windlass.job;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the queue of a kind of job, so that its type can be renamed freely. On a sealed interface, it puts all the
 * interface's records on one queue; each then needs a {@link JobName}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface JobQueue {
    /** 1 to 100 letters, digits, {@code .}, {@code _} and {@code -}. */
    String value();
}
