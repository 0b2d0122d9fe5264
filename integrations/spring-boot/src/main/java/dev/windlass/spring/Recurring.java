package dev.windlass.spring;

import dev.windlass.schedule.Missed;
import dev.windlass.schedule.Overlap;
import dev.windlass.worker.handler.Attempt;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a bean's method on a schedule, once for each tick however many instances there are. The method takes nothing, or
 * the {@link Attempt}. Give exactly one of {@code cron}, {@code every} and {@code after}. Text may hold {@code
 * ${placeholders}}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Recurring {
    /** The stored name of the schedule and of its queue, so that the method can be renamed freely. */
    String name();

    /** Five fields, or six with the second first. {@code "-"} disables the method and removes its schedule. */
    String cron() default "";

    /** A fixed rate, such as {@code 10m}. */
    String every() default "";

    /** The wait from the end of one run to the next. */
    String after() default "";

    /** An IANA zone; never the machine's. */
    String zone() default "UTC";

    Overlap overlap() default Overlap.SKIP;

    Missed missed() default Missed.ONCE;

    /** No automatic attempt starts later than this after its tick. */
    String startWithin() default "";

    /** The schedule is in trouble if a tick has no success by then. */
    String expectSuccessWithin() default "";
}
