package dev.windlass.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestPropertySource;

/**
 * A {@link SpringBootTest} whose application runs on a {@code TestWindlass}, which the test can inject: a real Redis, a
 * namespace for the test class, and a clock that only the test moves. The application's properties and
 * {@link WindlassCustomizer} beans apply, except for how to connect. It needs {@code windlass-testkit}. To set attributes
 * such as {@code webEnvironment}, add {@code @SpringBootTest} too.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@SpringBootTest
@DirtiesContext
@Import(TestKitConfiguration.class)
@TestPropertySource(properties = {"windlass.scheduler.enabled=false", "windlass.dashboard.enabled=false"})
public @interface WindlassTest {}
