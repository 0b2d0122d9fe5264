package dev.windlass.jdbc.spi;

import dev.windlass.Windlass;
import dev.windlass.internal.json.JsonField;
import dev.windlass.jdbc.sql.Database;
import dev.windlass.jdbc.sql.SqlHandler;
import java.util.List;

/**
 * A queue's validated {@code sql} section. Its driver is looked up only by {@link #createHandler}: the driver may be in a
 * plug-in, which is loaded later, and only by a worker.
 */
public final class SqlHandlerConfig {
    private final JsonField section;
    private final Database database;
    private final List<String> statements;

    private SqlHandlerConfig(JsonField section, Database database, List<String> statements) {
        this.section = section;
        this.database = database;
        this.statements = statements;
    }

    /** Reads {@code {url, user, password, statements}}, where {@code statements} is a string or a list. */
    public static SqlHandlerConfig read(JsonField section) {
        section.object("url", "user", "password", "statements");
        Database database = DatabaseFields.read(section);
        JsonField field = section.required("statements");
        List<String> statements = (field.node().isArray() ? field.items() : List.of(field))
                .stream().map(JsonField::text).toList();
        return section.within(() -> {
            SqlHandler.validateStatements(database, statements);
            return new SqlHandlerConfig(section, database, statements);
        });
    }

    public SqlHandler createHandler(Windlass windlass, ClassLoader drivers) {
        return section.within(() -> new SqlHandler(windlass, database, drivers, statements));
    }
}
