package dev.windlass.jdbc.spi;

import dev.windlass.internal.json.JsonField;
import dev.windlass.jdbc.sql.Database;
import dev.windlass.jdbc.sql.DriverDataSource;
import javax.sql.DataSource;

/** The validated {@code runLog} section of a configuration file. */
public final class RunLogConfig {
    private final JsonField section;
    private final Database database;

    private RunLogConfig(JsonField section, Database database) {
        this.section = section;
        this.database = database;
    }

    /** Reads {@code {url, user, password}}. */
    public static RunLogConfig read(JsonField section) {
        return new RunLogConfig(section, DatabaseFields.read(section.object("url", "user", "password")));
    }

    /** Looks up the driver, and does not connect. */
    public DataSource createDataSource(ClassLoader drivers) {
        return section.within(() -> new DriverDataSource(database, drivers));
    }
}
