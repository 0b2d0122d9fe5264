package dev.windlass.api;

import dev.windlass.api.server.BasePath;
import dev.windlass.api.webhook.Webhook;
import dev.windlass.health.Health;
import dev.windlass.internal.json.Validation;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import java.util.function.Supplier;

/**
 * How the API is served.
 *
 * @param port 0 for any free port
 * @param basePath the prefix of every route, such as {@code /jobs}; empty for none
 * @param tokens {@code role:secret,...}, as in {@code WINDLASS_TOKENS}. With none, the host must be a loopback address
 * @param health the health of the other roles in this process. It must not block
 * @param metrics what {@code /prometheus} shows. The API adds its own meters
 */
public record ApiOptions(
        String host,
        int port,
        String basePath,
        String tokens,
        List<Webhook> hooks,
        Supplier<Health> health,
        PrometheusMeterRegistry metrics) {
    public ApiOptions {
        Validation.range("port", port, 0, 65_535);
        basePath = BasePath.parse(basePath).value();
        hooks = List.copyOf(hooks);
    }

    /** Options with no base path. */
    public ApiOptions(
            String host,
            int port,
            String tokens,
            List<Webhook> hooks,
            Supplier<Health> health,
            PrometheusMeterRegistry metrics) {
        this(host, port, "", tokens, hooks, health, metrics);
    }

    /** Leaves out the tokens. */
    @Override
    public String toString() {
        return "ApiOptions[" + host + ":" + port + basePath + ", " + hooks + "]";
    }
}
