package dev.windlass.spring;

import dev.windlass.ClientOptions;

/** A bean that changes the client's options after the properties have, such as to add a Jackson module. */
@FunctionalInterface
public interface WindlassCustomizer {
    ClientOptions customize(ClientOptions options);
}
