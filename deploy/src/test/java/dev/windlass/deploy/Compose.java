package dev.windlass.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.json.Durations;
import dev.windlass.localredis.LocalRedis;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads {@code compose.yaml} as Compose would, given the variables of a {@code .env}. */
final class Compose {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+):(?:\\?[^}]*|-([^}]*))}");

    private final JsonNode services = Yaml.read("compose/compose.yaml").get("services");
    private final Map<String, String> variables;

    Compose(Map<String, String> variables) throws IOException {
        this.variables = variables;
    }

    LocalRedis.Builder redis() {
        List<String> command = Yaml.texts(services.at("/redis/command"));
        assertThat(command).startsWith("redis-server");
        LocalRedis.Builder redis = LocalRedis.builder();
        for (int i = 1; i < command.size(); i += 2) {
            redis.option(command.get(i).substring("--".length()), fill(command.get(i + 1)));
        }
        return redis;
    }

    List<Service> install(Machine machine) throws IOException {
        Image image = Image.of("Dockerfile");
        List<Service> all = new ArrayList<>();
        for (String role : Machine.ROLES) {
            JsonNode service = services.get(role);
            for (String volume : Yaml.texts(service.get("volumes"))) {
                String[] parts = volume.split(":", -1);
                machine.copy(Path.of("compose", parts[0]), parts[1]);
            }
            Map<String, String> environment = image.environment();
            service.get("environment").forEachEntry((name, value) -> environment.put(name, fill(value.asString())));
            List<String> check = Yaml.texts(service.at("/healthcheck/test"));
            all.addAll(Collections.nCopies(
                    service.at("/deploy/replicas").asInt(1),
                    new Service(
                            role,
                            image.command(Yaml.texts(service.get("command"))),
                            environment,
                            List.of(check.subList(1, check.size())),
                            Durations.parse("", service.get("stop_grace_period").asString()))));
        }
        return all;
    }

    private String fill(String text) {
        return VARIABLE.matcher(text).replaceAll(found -> variables.getOrDefault(found.group(1), found.group(2)));
    }
}
