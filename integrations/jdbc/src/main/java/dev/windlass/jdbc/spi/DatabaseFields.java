package dev.windlass.jdbc.spi;

import dev.windlass.internal.json.JsonField;
import dev.windlass.jdbc.sql.Database;

/** Reads the fields {@code url}, {@code user} and {@code password} of a configuration section. */
final class DatabaseFields {
    private DatabaseFields() {}

    static Database read(JsonField section) {
        String url = readSecret(section.required("url"));
        String user = section.optional("user").map(JsonField::text).orElse(null);
        String password =
                section.optional("password").map(DatabaseFields::readSecret).orElse(null);
        return section.within(() -> new Database(url, user, password));
    }

    private static String readSecret(JsonField field) {
        if (!field.node().isString()) {
            throw field.invalid("expected a string; put it in quotes");
        }
        return field.text();
    }
}
