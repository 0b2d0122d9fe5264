package dev.windlass.api.dashboard;

import dev.windlass.api.problem.Problem;
import dev.windlass.error.ConflictException;
import dev.windlass.error.NotFoundException;
import io.micronaut.http.MutableHttpResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A page that consists of one form.
 *
 * @param parentPath the page that the Back button opens
 * @param optionalFields the fields of the collapsed Options section
 * @param conflicts after an edit conflict, the stored values that differ from the posted ones, by field label
 */
public record Form(
        String title,
        String intro,
        String submitLabel,
        String parentPath,
        List<FormField> fields,
        List<FormField> optionalFields,
        Map<String, String> initialValues,
        Map<String, String> hiddenValues,
        Map<String, String> conflicts) {
    private static final String VERSION_FIELD = "version";

    Form(
            String title,
            String intro,
            String submitLabel,
            String parentPath,
            List<FormField> fields,
            Map<String, String> initialValues) {
        this(title, intro, submitLabel, parentPath, fields, List.of(), initialValues, Map.of(), Map.of());
    }

    /** Calls {@code update} with the version that the posted form was rendered from, or {@code create} if it had none. */
    static void saveRecord(PageRequest page, Consumer<String> update, Runnable create) {
        String version = page.getValue(VERSION_FIELD);
        try {
            if (version.isEmpty()) {
                create.run();
            } else {
                update.accept(version);
            }
        } catch (ConflictException _) {
            throw new ConflictException(
                    "this record was changed or deleted after you opened the form, so nothing was saved; your input is kept below");
        }
    }

    /** Returns empty if the record was deleted while its form was open, so that the posted input can still be shown. */
    static <T> Optional<T> findEditedRecord(PageRequest page, Supplier<T> reader) {
        try {
            return Optional.of(reader.get());
        } catch (NotFoundException e) {
            if (page.isPost()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    Form withOptionalFields(List<FormField> options) {
        return new Form(title, intro, submitLabel, parentPath, fields, options, initialValues, hiddenValues, conflicts);
    }

    Form withHiddenValues(Map<String, String> values) {
        return new Form(
                title, intro, submitLabel, parentPath, fields, optionalFields, initialValues, values, conflicts);
    }

    /**
     * Makes saving conditional on the record's version. The form adopts a newer {@code storedVersion} only when it reports
     * the conflict, so that the operator sees the other edit before overwriting it.
     *
     * @param storedVersion empty if the record has been deleted
     */
    Form withVersion(PageRequest page, String storedVersion) {
        Problem problem = page.problem();
        boolean conflict = problem != null
                && problem.status() == 409
                && !page.getValue(VERSION_FIELD).equals(storedVersion);
        if (!conflict) {
            return withHiddenValues(Map.of(VERSION_FIELD, page.getValue(VERSION_FIELD, storedVersion)));
        }
        Map<String, String> differences = new LinkedHashMap<>();
        for (FormField field : fields) {
            String stored = initialValues.get(field.name());
            if (stored != null && !stored.equals(page.getValue(field.name()).strip())) {
                differences.put(field.label(), stored.isEmpty() ? "(blank)" : stored);
            }
        }
        String label = storedVersion.isEmpty() ? "Create it again" : "Overwrite";
        return new Form(
                title,
                intro,
                label,
                parentPath,
                fields,
                optionalFields,
                initialValues,
                Map.of(VERSION_FIELD, storedVersion),
                differences);
    }

    public List<FormField> allFields() {
        return Stream.concat(fields.stream(), optionalFields.stream()).toList();
    }

    MutableHttpResponse<?> render(PageRequest page) {
        return page.render("form", Map.of("form", this));
    }
}
