package dev.windlass.deploy;

import dev.windlass.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

final class Yaml {
    private Yaml() {}

    /** A file's first document, with its anchors resolved. */
    static JsonNode read(String file) throws IOException {
        Iterable<Object> documents = new org.yaml.snakeyaml.Yaml().loadAll(Files.readString(Path.of(file)));
        return Json.mapper().valueToTree(documents.iterator().next());
    }

    static List<String> texts(JsonNode list) {
        return list.valueStream().map(JsonNode::asString).toList();
    }
}
