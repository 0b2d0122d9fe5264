package dev.windlass.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads the base's Deployments, each with the patch that they share. */
final class Kubernetes {
    private static final String BASE = "kubernetes/base/";
    private static final String CONTAINER = "/spec/template/spec/containers/0";

    private Kubernetes() {}

    static List<Service> install(Machine machine, Image image, Map<String, String> secret) throws IOException {
        JsonNode shared = Yaml.read(BASE + "every-role.yaml").at(CONTAINER);
        for (String file : Yaml.texts(Yaml.read(BASE + "kustomization.yaml").at("/configMapGenerator/0/files"))) {
            machine.copy(
                    Path.of(BASE, file), shared.at("/volumeMounts/0/mountPath").asString() + "/" + file);
        }
        List<Service> all = new ArrayList<>();
        for (String role : Machine.ROLES) {
            JsonNode deployment = Yaml.read(BASE + role + ".yaml");
            JsonNode container = deployment.at(CONTAINER);
            Map<String, String> environment = image.environment();
            Stream.of(shared, container)
                    .flatMap(part -> part.path("env").valueStream())
                    .forEach(variable -> {
                        String hidden = secret.get(
                                variable.at("/valueFrom/secretKeyRef/key").asString());
                        environment.put(
                                variable.get("name").asString(),
                                variable.path("value").asString(hidden));
                    });
            List<List<String>> probes = Stream.of("startupProbe", "livenessProbe", "readinessProbe")
                    .map(probe -> probe(shared.get(probe).get("httpGet"), container.at("/ports/0")))
                    .toList();
            int seconds = deployment
                            .at("/spec/template/spec/terminationGracePeriodSeconds")
                            .asInt()
                    - container.at("/lifecycle/preStop/exec/command/1").asInt();
            all.add(new Service(
                    role,
                    image.command(Yaml.texts(container.get("args"))),
                    environment,
                    probes,
                    Duration.ofSeconds(seconds)));
        }
        return all;
    }

    private static List<String> probe(JsonNode get, JsonNode port) {
        assertThat(get.get("port")).isEqualTo(port.get("name"));
        return Service.get(port.get("containerPort").asString(), get.get("path").asString());
    }
}
