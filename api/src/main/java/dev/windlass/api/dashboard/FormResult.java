package dev.windlass.api.dashboard;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The result of an applied form submission. The browser is redirected, so that a reload does not post the form again.
 *
 * @param location the redirect target, without the base path
 */
record FormResult(String location, @Nullable Notice notice) {
    static FormResult of(String location, String message) {
        return new FormResult(location, new Notice(message, false));
    }

    static FormResult of(String location, String message, @Nullable String warning) {
        return new FormResult(
                location, new Notice(message + " " + DisplayFormat.formatSentence(warning), warning != null));
    }

    static FormResult ofSavedSettings(String location, ObjectNode edited, @Nullable String warning) {
        return of(
                location,
                edited.isEmpty()
                        ? "No setting was edited."
                        : "Saved " + String.join(", ", edited.propertyNames()) + ".",
                warning);
    }

    static FormResult of(PageUrl location) {
        return new FormResult(location.toString(), null);
    }
}
