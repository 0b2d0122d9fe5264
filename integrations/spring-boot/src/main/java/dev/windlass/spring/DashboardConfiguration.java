package dev.windlass.spring;

import dev.windlass.Windlass;
import dev.windlass.api.ApiOptions;
import dev.windlass.api.ApiServer;
import dev.windlass.error.InvalidInputException;
import dev.windlass.health.Health;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Serves the dashboard and the HTTP API on a port of their own, so that they need no servlet container. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "dev.windlass.api.ApiServer")
@ConditionalOnProperty(name = "windlass.dashboard.enabled", havingValue = "true")
class DashboardConfiguration {
    private static final Logger LOG = LoggerFactory.getLogger(DashboardConfiguration.class);

    @Bean
    Role<ApiServer> windlassDashboard(Windlass windlass, WindlassProperties properties, Environment environment) {
        WindlassProperties.Dashboard dashboard = properties.dashboard();
        String tokens = Optional.ofNullable(dashboard.tokens()).orElse(environment.getProperty("WINDLASS_TOKENS", ""));
        return new Role<>(Role.LAST - 1, () -> Optional.of(startServer(windlass, dashboard, tokens)), _ -> Health.GOOD);
    }

    private static ApiServer startServer(Windlass windlass, WindlassProperties.Dashboard dashboard, String tokens) {
        try {
            var options = new ApiOptions(
                    dashboard.host(),
                    dashboard.port(),
                    dashboard.basePath(),
                    tokens,
                    List.of(),
                    () -> Health.GOOD,
                    new PrometheusMeterRegistry(PrometheusConfig.DEFAULT));
            ApiServer server = ApiServer.start(windlass, options);
            LOG.info("The Windlass dashboard is at http://{}:{}{}/", options.host(), server.port(), options.basePath());
            return server;
        } catch (InvalidInputException e) {
            throw e.under("windlass.dashboard");
        }
    }
}
