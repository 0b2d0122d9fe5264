package dev.windlass.deploy;

import dev.windlass.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The lines of a Dockerfile, after those of the image that it builds on. */
record Image(List<String> lines) {
    static Image of(String... dockerfiles) throws IOException {
        StringBuilder text = new StringBuilder();
        for (String file : dockerfiles) {
            text.append(Files.readString(Path.of(file)));
        }
        return new Image(text.toString().replace("\\\n", "").lines().toList());
    }

    /** The words of each instruction of one kind. */
    List<List<String>> all(String instruction) {
        return lines.stream()
                .map(line -> List.of(line.split(" +")))
                .filter(words -> words.get(0).equals(instruction))
                .map(words -> words.subList(1, words.size()))
                .toList();
    }

    List<String> command(List<String> arguments) {
        List<String> entryPoint =
                Yaml.texts(Json.tree(String.join(" ", all("ENTRYPOINT").get(0))));
        return Stream.concat(entryPoint.stream(), arguments.stream()).toList();
    }

    Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>();
        all("ENV").forEach(pairs -> pairs.forEach(pair -> assign(environment, pair)));
        return environment;
    }

    static void assign(Map<String, String> environment, String pair) {
        String[] parts = pair.split("=", 2);
        environment.put(parts[0], parts[1]);
    }
}
