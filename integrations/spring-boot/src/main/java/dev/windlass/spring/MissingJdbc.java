package dev.windlass.spring;

import dev.windlass.error.InvalidInputException;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Configuration;

/** Stops an application that asks for the outbox and cannot have it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnMissingClass("org.springframework.jdbc.core.JdbcTemplate")
@ConditionalOnProperty(name = "windlass.jdbc.enabled", havingValue = "true")
class MissingJdbc {
    MissingJdbc() {
        throw new InvalidInputException(
                "windlass.jdbc.enabled",
                "needs spring-jdbc; add spring-boot-starter-jdbc or spring-boot-starter-data-jpa");
    }
}
