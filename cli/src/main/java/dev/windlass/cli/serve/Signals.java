package dev.windlass.cli.serve;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/**
 * Catches SIGTERM and SIGINT. A shutdown hook would not do: the JVM would exit with 143, and the hooks of plug-ins would
 * close their databases under the jobs that are still finishing.
 */
final class Signals {
    private Signals() {}

    /** The JDK keeps sun.misc.Signal for this use, but the compiler warns of it in a way that cannot be turned off. */
    static void onStop(Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            var run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            Object proxy =
                    MethodHandleProxies.asInterfaceInstance(handler, MethodHandles.dropArguments(run, 0, signal));
            for (String name : List.of("TERM", "INT")) {
                signal.getMethod("handle", signal, handler)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "signals cannot be caught; use a JRE with jdk.unsupported, without -Xrs", e);
        }
    }
}
