package dev.windlass.api;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/**
 * Lets Micronaut find its beans inside a Spring Boot executable jar. Micronaut lists {@code META-INF/micronaut/} in each
 * jar, and cannot open Boot's {@code jar:nested:} URLs, but can open the equivalent {@code jar:file:} ones.
 */
final class NestedJarClassLoader extends ClassLoader {
    private static final String NESTED_PREFIX = "jar:nested:";
    private static final String BEAN_DIRECTORY = "META-INF/micronaut/";

    private NestedJarClassLoader(ClassLoader parent) {
        super(parent);
    }

    /** Returns {@code loader} itself unless it reads nested jars. */
    static ClassLoader wrapIfNested(ClassLoader loader) {
        boolean nested =
                loader.resources(BEAN_DIRECTORY).anyMatch(url -> url.toString().startsWith(NESTED_PREFIX));
        return nested ? new NestedJarClassLoader(loader) : loader;
    }

    static String toFileUrl(String url) {
        return url.replaceFirst("^" + NESTED_PREFIX + "(.*)/!(.*!/)", "jar:file:$1!/$2");
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        if (!name.startsWith(BEAN_DIRECTORY)) {
            return super.getResources(name);
        }
        List<URL> urls = new ArrayList<>();
        for (URL url : Collections.list(super.getResources(name))) {
            urls.add(URI.create(toFileUrl(url.toString())).toURL());
        }
        return Collections.enumeration(urls);
    }
}
