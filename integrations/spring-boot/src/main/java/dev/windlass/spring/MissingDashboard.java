package dev.windlass.spring;

import dev.windlass.error.InvalidInputException;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Configuration;

/** Fails start-up if the dashboard is enabled without its dependency. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnMissingClass("dev.windlass.api.ApiServer")
@ConditionalOnProperty(name = "windlass.dashboard.enabled", havingValue = "true")
class MissingDashboard {
    MissingDashboard() {
        throw new InvalidInputException("windlass.dashboard.enabled", "needs the dependency dev.windlass:windlass-api");
    }
}
