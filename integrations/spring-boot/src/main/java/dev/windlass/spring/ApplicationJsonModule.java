package dev.windlass.spring;

import java.util.List;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.cfg.DatatypeFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.MapperBuilder;
import tools.jackson.databind.module.SimpleModule;

/**
 * Copies the settings that decide what JSON looks like from the application's mapper. Windlass keeps those that make a
 * stored payload safe to read: no class names, no omitted values, and unknown properties ignored.
 */
final class ApplicationJsonModule extends SimpleModule {
    private static final List<DatatypeFeature> COPIED_FEATURES = List.of(
            DateTimeFeature.WRITE_DATES_AS_TIMESTAMPS,
            DateTimeFeature.WRITE_DURATIONS_AS_TIMESTAMPS,
            DateTimeFeature.WRITE_DATE_TIMESTAMPS_AS_NANOSECONDS,
            DateTimeFeature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS,
            EnumFeature.WRITE_ENUMS_USING_TO_STRING,
            EnumFeature.READ_ENUMS_USING_TO_STRING);

    private final ObjectMapper source;

    ApplicationJsonModule(ObjectMapper source) {
        super("windlass-application-json");
        this.source = source;
    }

    @Override
    public void setupModule(SetupContext context) {
        MapperBuilder<?, ?> builder = (MapperBuilder<?, ?>) context.getOwner();
        SerializationConfig config = source.serializationConfig();
        builder.propertyNamingStrategy(config.getPropertyNamingStrategy())
                .enumNamingStrategy(config.getEnumNamingStrategy())
                .mixInOverrides(source.rebuild().mixInHandler());
        COPIED_FEATURES.forEach(feature -> builder.configure(feature, config.isEnabled(feature)));
        source.registeredModules().forEach(module -> module.setupModule(context));
    }
}
