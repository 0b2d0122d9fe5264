package dev.windlass.job;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names one record of a sealed {@link JobQueue}. The name is stored in the payload, as its field {@code "@type"}. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface JobName {
    /** The stored name. An event of this type also reaches the record, if its payload names none. */
    String value();
}
