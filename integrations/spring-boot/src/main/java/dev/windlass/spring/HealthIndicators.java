package dev.windlass.spring;

import dev.windlass.Windlass;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * {@code windlass} is up while Redis and every role can do their work. {@code windlassLiveness} is down only if a restart
 * would help, and never calls Redis.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(HealthIndicator.class)
@ConditionalOnProperty(name = "management.health.windlass.enabled", matchIfMissing = true)
class HealthIndicators {
    @Bean
    HealthIndicator windlassHealthIndicator(Windlass windlass, ObjectProvider<Role<?>> roles) {
        return () -> {
            var health = windlass.health().and(combineHealth(roles));
            return describeStatus(health.ready(), health.problems());
        };
    }

    @Bean
    HealthIndicator windlassLivenessHealthIndicator(ObjectProvider<Role<?>> roles) {
        return () -> {
            var health = combineHealth(roles);
            return describeStatus(health.live(), health.problems());
        };
    }

    private static dev.windlass.health.Health combineHealth(ObjectProvider<Role<?>> roles) {
        return roles.stream()
                .map(Role::health)
                .reduce(dev.windlass.health.Health.GOOD, dev.windlass.health.Health::and);
    }

    private static Health describeStatus(boolean up, List<String> problems) {
        return up
                ? Health.up().build()
                : Health.down().withDetail("problems", problems).build();
    }
}
