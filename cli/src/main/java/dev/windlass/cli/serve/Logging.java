package dev.windlass.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends logs to standard error. It is apart from the options, so that showing help loads no Logback. */
final class Logging {
    /** At finer levels these print whole commands and requests, with their passwords and payloads. */
    private static final List<String> LIBRARIES =
            List.of("io.lettuce", "io.netty", "io.micronaut", "io.micrometer", "reactor");

    private Logging() {}

    static void start(LogLayout.Format format, org.slf4j.event.Level threshold, boolean everyAttempt) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
        encoder.setContext(context);
        encoder.setCharset(UTF_8);
        encoder.setLayout(new LogLayout(format));
        encoder.start();
        var console = new ConsoleAppender<ILoggingEvent>();
        console.setContext(context);
        console.setTarget("System.err");
        console.setEncoder(encoder);
        console.start();

        Level level = Level.convertAnSLF4JLevel(threshold);
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(console);
        context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(level);
        LIBRARIES.forEach(
                name -> context.getLogger(name).setLevel(level.isGreaterOrEqual(Level.WARN) ? level : Level.WARN));
        if (everyAttempt) {
            context.getLogger("dev.windlass.attempts").setLevel(Level.DEBUG);
        }
        Thread.setDefaultUncaughtExceptionHandler((thread, error) ->
                context.getLogger(Logging.class).error("Thread {} has died", thread.getName(), error));
    }
}
