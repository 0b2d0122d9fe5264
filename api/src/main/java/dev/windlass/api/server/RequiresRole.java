package dev.windlass.api.server;

import dev.windlass.api.auth.Role;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What a route that takes a {@link Call} requires. It is checked before the route runs. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface RequiresRole {
    /** The role, on at least one queue. {@link Call#client()} checks the queues that the route accesses. */
    Role value();

    /** The accepted query parameters. Any other parameter is rejected. */
    String[] query() default {};

    /** Sets of parameters that are accepted too. */
    QueryParameters[] querySets() default {};
}
