package dev.windlass.cli.serve;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.LayoutBase;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.text.Strings;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a log event as text or JSON. Whatever it holds, it cannot begin a line of its own or steer a terminal. */
final class LogLayout extends LayoutBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX").withZone(ZoneOffset.UTC);

    enum Format {
        TEXT,
        JSON
    }

    private final Format format;

    LogLayout(Format format) {
        this.format = format;
    }

    @Override
    public String doLayout(ILoggingEvent event) {
        List<String> trace = new ArrayList<>();
        addTrace(trace, "", event.getThrowableProxy());
        Map<String, String> context = new TreeMap<>(event.getMDCPropertyMap());
        return format == Format.JSON ? json(event, context, trace) : text(event, context, trace);
    }

    private static String text(ILoggingEvent event, Map<String, String> context, List<String> trace) {
        String logger = event.getLoggerName().substring(event.getLoggerName().lastIndexOf('.') + 1);
        StringBuilder first = new StringBuilder("%s %-5s %s: %s"
                .formatted(TIME.format(event.getInstant()), event.getLevel(), logger, event.getFormattedMessage()));
        context.forEach(
                (name, value) -> first.append(' ').append(name).append('=').append(value));
        return Stream.concat(Stream.of(first.toString()), trace.stream())
                .map(Strings::printable)
                .collect(Collectors.joining("\n    ", "", "\n"));
    }

    private static String json(ILoggingEvent event, Map<String, String> context, List<String> trace) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("time", TIME.format(event.getInstant()));
        fields.put("level", event.getLevel().toString());
        fields.put("logger", event.getLoggerName());
        fields.put("thread", event.getThreadName());
        fields.put("message", event.getFormattedMessage());
        if (!trace.isEmpty()) {
            fields.put("stackTrace", String.join("\n", trace));
        }
        context.forEach(fields::putIfAbsent);
        // JSON leaves some control characters alone, and the escapes that this adds are JSON's own.
        return Strings.printable(Json.text(fields)) + "\n";
    }

    private static void addTrace(List<String> lines, String label, @Nullable IThrowableProxy thrown) {
        if (thrown == null) {
            return;
        }
        lines.add(label + thrown.getClassName() + (thrown.getMessage() == null ? "" : ": " + thrown.getMessage()));
        var frames = thrown.getStackTraceElementProxyArray();
        Stream.of(frames).limit(frames.length - thrown.getCommonFrames()).forEach(frame -> lines.add("  " + frame));
        Stream.of(thrown.getSuppressed()).forEach(suppressed -> addTrace(lines, "Suppressed: ", suppressed));
        addTrace(lines, "Caused by: ", thrown.getCause());
    }
}
