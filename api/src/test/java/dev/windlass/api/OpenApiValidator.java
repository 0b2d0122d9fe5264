package dev.windlass.api;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Validates responses against {@code openapi.yaml}. {@link TestApi} passes every response through this class. */
final class OpenApiValidator {
    private static final JsonNode DESCRIPTION = readDescription();
    private static final SchemaRegistry REGISTRY =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private static final Map<String, Schema> SCHEMAS = new ConcurrentHashMap<>();

    private OpenApiValidator() {}

    /** Closes every object schema, so that an undocumented field is a violation. */
    private static JsonNode readDescription() {
        JsonNode description = new YAMLMapper().readTree(ApiServer.class.getResourceAsStream("rest/openapi.yaml"));
        closeObjects(description, description.get("components"));
        return description;
    }

    private static void closeObjects(JsonNode description, JsonNode node) {
        node.forEach(child -> closeObjects(description, child));
        if (node.has("properties")) {
            // A schema that extends another is flattened, since each would reject the other's properties.
            JsonNode reference = node.asObject().remove("$ref");
            if (reference != null) {
                JsonNode inherited = description.at(reference.asString().substring(1) + "/properties");
                node.get("properties").asObject().setAll(inherited.asObject());
            }
            node.asObject().put("additionalProperties", false);
        }
    }

    /** Returns no violations for an undocumented route; {@link OpenApiTest} compares the routes. */
    static List<String> findViolations(String method, String path, TestApi.Answer answer) {
        JsonNode responses = DESCRIPTION
                .get("paths")
                .propertyStream()
                .filter(route -> path.matches(route.getKey().replaceAll("\\{\\w+}", "[^/?]+") + "(\\?.*)?"))
                .map(route ->
                        route.getValue().path(method.toLowerCase(Locale.ROOT)).path("responses"))
                .filter(JsonNode::isObject)
                .findFirst()
                .orElse(null);
        if (responses == null) {
            return List.of();
        }
        String status = String.valueOf(answer.status());
        if (!responses.has(status) && answer.status() < 400) {
            return List.of("undocumented status " + status);
        }
        String reference = responses
                .get(responses.has(status) ? status : "default")
                .get("$ref")
                .asString();
        JsonNode content = DESCRIPTION.at(reference.substring(1)).path("content");
        if (answer.text().isEmpty() && content.isMissingNode()) {
            return List.of();
        }
        String mediaType = String.valueOf(answer.header("content-type")).split(";", -1)[0];
        if (!content.has(mediaType)) {
            return List.of("undocumented content type " + mediaType);
        }
        if (!mediaType.endsWith("json")) {
            return List.of();
        }
        Schema schema = SCHEMAS.computeIfAbsent(
                reference,
                _ -> REGISTRY.getSchema(content.get(mediaType)
                        .get("schema")
                        .deepCopy()
                        .asObject()
                        .set("components", DESCRIPTION.get("components"))));
        return schema.validate(answer.json()).stream().map(Object::toString).toList();
    }
}
