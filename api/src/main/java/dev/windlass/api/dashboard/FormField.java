package dev.windlass.api.dashboard;

import dev.windlass.api.problem.Problem;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.json.JsonText;
import dev.windlass.option.OptionDescriptor;
import dev.windlass.option.ValueType;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/**
 * A field of a form. Its name is the API's, whose parsers validate the input.
 *
 * @param choices the options of a drop-down list; empty for a text field
 */
public record FormField(
        ValueType type, String name, String label, String placeholder, String hint, List<String> choices) {
    public static final FormField PACE = ofText("rate", "Pace", "none", "A maximum rate, such as 50/sec or 100/min.");
    public static final FormField TAG = ofText("tag", "Tag", "Exact tag", "");

    public static final List<FormField> JOB_FILTER = List.of(
            ofText("group", "Group", "Exact name", ""),
            TAG,
            ofText("error", "Error text", "", ""),
            ofText("since", "Since", "2h or 2030-01-31", ""),
            ofText("until", "Until", "5m or 2030-01-31", ""));

    static final FormField PAYLOAD = ofText("payload", "Payload", "", "Any JSON value.");
    static final FormField QUEUE = ofText("queue", "Queue", "", "Such as welcome-email.");

    private static final String NONE = "none";

    static FormField ofText(String name, String label, String placeholder, String hint) {
        return new FormField(ValueType.TEXT, name, label, placeholder, hint, List.of());
    }

    static FormField ofChoice(String name, String label, String hint, String... choices) {
        return new FormField(ValueType.TEXT, name, label, "", hint, List.of(choices));
    }

    static FormField of(OptionDescriptor option, String placeholder) {
        List<String> choices = option.valueType() == ValueType.BOOLEAN ? List.of("false", "true") : List.of();
        return new FormField(
                option.valueType(), option.jsonName(), option.label(), placeholder, option.description(), choices);
    }

    /** Converts the fields that are not blank to the object that the API accepts. */
    static ObjectNode parseAll(List<FormField> fields, PageRequest page) {
        ObjectNode object = Json.mapper().createObjectNode();
        for (FormField field : fields) {
            field.getText(page).ifPresent(text -> {
                if (field.isPayload()) {
                    object.putRawValue(
                            field.name, new RawValue(parsePayload(page).text().strip()));
                } else {
                    object.set(field.name, field.type.parseText(field.name, text));
                }
            });
        }
        return object;
    }

    /**
     * As {@link #parseAll}, for only the fields that differ from the rendered form, so that a concurrent change to another
     * field is kept. A field that was cleared is null.
     */
    static ObjectNode parseEdited(List<FormField> fields, PageRequest page) {
        List<FormField> edited = fields.stream()
                .filter(field -> !page.getValue(field.name).strip().equals(page.getValue("was." + field.name)))
                .toList();
        ObjectNode object = Json.mapper().createObjectNode();
        edited.forEach(field -> object.putNull(field.name));
        return object.setAll(parseAll(edited, page));
    }

    static JsonText parsePayload(PageRequest page) {
        try {
            return JsonText.parse(page.getValue(PAYLOAD.name));
        } catch (InvalidInputException e) {
            throw e.under(PAYLOAD.name);
        }
    }

    /** Whether the payload field was posted as it was rendered from {@code stored}. Both steps can change its bytes. */
    static boolean isPayloadUnchanged(PageRequest page, JsonText stored) {
        String rendered = Templates.escapeControls(stored.text()).replaceAll("\r\n?", "\n");
        return page.getValue(PAYLOAD.name).strip().equals(rendered.strip());
    }

    /** Returns the text that represents a stored value in a field. */
    public static String formatValue(@Nullable Object value) {
        JsonNode node = Json.tree(Json.bytes(value));
        return node.isNull() ? "" : node.isString() ? node.stringValue() : node.toString();
    }

    /** Returns the posted text, or empty if it is blank or repeats the placeholder {@code none}. */
    Optional<String> getText(PageRequest page) {
        String text = page.getValue(name).strip();
        return text.isEmpty() || (placeholder.equals(NONE) && text.equalsIgnoreCase(NONE))
                ? Optional.empty()
                : Optional.of(text);
    }

    /** If {@code problem} is about this field, returns its message with the label in place of the API's name. */
    public Optional<String> findError(@Nullable Problem problem) {
        String message = problem == null ? "" : String.valueOf(problem.getMessage());
        return message.matches("(?s)" + Pattern.quote(name) + "[:.\\[].*")
                ? Optional.of(DisplayFormat.formatSentence(label + message.substring(name.length())))
                : Optional.empty();
    }

    public boolean isPayload() {
        return equals(PAYLOAD);
    }
}
