package dev.windlass.api.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.windlass.api.auth.Role;
import dev.windlass.api.server.BasePath;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.RequiresRole;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

@Controller
final class StatusController {
    private final Probes probes;
    private final Reply description;

    StatusController(Probes probes, BasePath basePath) throws IOException {
        this.probes = probes;
        try (InputStream file = requireNonNull(StatusController.class.getResourceAsStream("openapi.yaml"))) {
            String yaml = new String(file.readAllBytes(), UTF_8);
            if (!basePath.value().isEmpty()) {
                yaml = yaml.replace("- url: /\n", "- url: " + basePath.value() + "\n");
            }
            this.description = new Reply(200, "application/yaml", yaml.getBytes(UTF_8), Map.of());
        }
    }

    @Get("/health/liveness")
    HttpResponse<byte[]> checkLiveness() {
        return probes.checkLiveness().response();
    }

    @Get("/health/readiness")
    CompletableFuture<HttpResponse<byte[]>> checkReadiness() {
        return probes.checkReadiness().thenApply(Reply::response);
    }

    @Get("/prometheus")
    @RequiresRole(Role.READ)
    CompletableFuture<HttpResponse<byte[]>> scrapeMetrics(Call call) {
        call.client().permission().checkAllQueues();
        return probes.scrapeMetrics().thenApply(Reply::response);
    }

    @Get("/openapi.yaml")
    HttpResponse<byte[]> getDescription() {
        return description.response();
    }
}
