package dev.windlass.json;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonInput;
import dev.windlass.internal.json.JsonMembers;
import java.util.LinkedHashMap;
import java.util.Map;

/** Adds the results of a flow's nodes to a payload. It is for Windlass's own modules. */
public final class ResultsField {
    private ResultsField() {}

    /**
     * Returns {@code payload} with {@code field} set to an object of {@code results}. The other fields keep their values
     * byte for byte, and a null payload counts as an empty object.
     *
     * @throws InvalidInputException if {@code payload} is neither an object nor null
     */
    public static JsonText inject(JsonText payload, String field, Map<String, JsonText> results) {
        Map<String, JsonText> members = new LinkedHashMap<>();
        if (!payload.equals(JsonText.NULL)) {
            JsonInput.readOne(payload.bytes(), input -> {
                JsonMembers.forEachMember(input, name -> members.put(name, JsonText.trusted(input.rawValue())));
                return members;
            });
        }
        members.put(field, toObject(results));
        return toObject(members);
    }

    /** Returns the JSON object that has these members. */
    public static JsonText toObject(Map<String, JsonText> members) {
        return JsonText.trusted(Json.bytes(members));
    }
}
