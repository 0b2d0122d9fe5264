package dev.windlass.cli.config;

import dev.windlass.internal.json.JsonField;
import dev.windlass.jdbc.spi.SqlHandlerConfig;
import dev.windlass.jdbc.sql.SqlHandler;
import dev.windlass.json.JsonText;
import dev.windlass.worker.command.Command;
import dev.windlass.worker.command.CommandHandler;
import dev.windlass.worker.http.Endpoint;
import dev.windlass.worker.http.HttpHandlers;
import java.util.List;
import java.util.function.BiFunction;

/**
 * A kind of handler that a file can give a queue. A new kind is one more entry in {@link #ALL}.
 *
 * @param fields the queue's fields that belong to it, its own name first
 * @param reader is given those fields, and the values that they took from the environment
 */
record HandlerKind(List<String> fields, BiFunction<JsonField, List<String>, QueueConfig.Binder> reader) {
    static final List<HandlerKind> ALL = List.of(
            new HandlerKind(List.of("http"), (queue, secrets) -> http(queue.required("http"))),
            new HandlerKind(
                    List.of("command", "dir", "env"),
                    (queue, secrets) -> command(queue.within(() -> Command.fromJson(queue.node())), secrets)),
            new HandlerKind(List.of("sql"), (queue, secrets) -> sql(queue.required("sql"))));

    String name() {
        return fields.get(0);
    }

    private static QueueConfig.Binder http(JsonField http) {
        Endpoint endpoint = http.within(() -> Endpoint.fromJson(http.node()));
        return (worker, queue, resources) -> worker.handleOnLoop(
                queue,
                JsonText.class,
                resources.shared(HttpHandlers.class, HttpHandlers::new).postingTo(endpoint),
                options -> options);
    }

    /** The driver is looked up at binding, when the context class loader includes the plug-ins. */
    private static QueueConfig.Binder sql(JsonField sql) {
        SqlHandlerConfig config = SqlHandlerConfig.read(sql);
        return (worker, queue, resources) -> worker.handle(
                queue,
                JsonText.class,
                config.createHandler(
                        resources.getClient(), Thread.currentThread().getContextClassLoader()),
                options -> options.concurrency(SqlHandler.DEFAULT_CONCURRENCY));
    }

    private static QueueConfig.Binder command(Command command, List<String> secrets) {
        return (worker, queue, resources) -> worker.handle(
                queue,
                JsonText.class,
                new CommandHandler(command, secrets),
                options -> options.concurrency(Runtime.getRuntime().availableProcessors()));
    }
}
