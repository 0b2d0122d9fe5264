package dev.windlass.internal.redis;

import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notifications that scripts publish. They are only hints: one may be lost, so every listener also polls, slowly. */
public final class NotificationSubscriber {
    private static final Logger LOG = LoggerFactory.getLogger(NotificationSubscriber.class);
    private static final long CHECK_MILLIS = 250;
    private static final int CHECKS_PER_PING = 20;

    /** Stops a listener. */
    public interface Subscription extends AutoCloseable {
        @Override
        void close();
    }

    private record Listener(String channel, Consumer<String> onMessage, Runnable onSubscribed) {}

    private final Connector connector;
    private final SlotRouter router;
    private final String prefix;
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();
    private @Nullable StatefulRedisPubSubConnection<String, String> connection;
    private @Nullable CompletableFuture<String> ping;
    private BooleanSupplier nodeDisconnected = () -> false;
    private boolean connecting;
    private int checkCount;
    private volatile @Nullable ScheduledFuture<?> supervision;

    NotificationSubscriber(Connector connector, SlotRouter router, String namespace) {
        this.connector = connector;
        this.router = router;
        this.prefix = namespace + ":";
    }

    /**
     * Listens to one of the namespace's channels. Both callbacks run on the I/O thread, and must not block.
     *
     * @param onSubscribed runs each time listening begins, since messages before that were missed
     */
    public Subscription listen(String channel, Consumer<String> onMessage, Runnable onSubscribed) {
        Listener listener = new Listener(prefix + channel, onMessage, onSubscribed);
        connector.io().execute(() -> {
            listeners.add(listener);
            subscribe(listener);
            if (supervision == null) {
                supervision =
                        connector.io().scheduleWithFixedDelay(this::supervise, 0, CHECK_MILLIS, TimeUnit.MILLISECONDS);
            }
        });
        return () -> {
            if (!connector.io().isShuttingDown()) {
                connector.io().execute(() -> remove(listener));
            }
        };
    }

    private void remove(Listener listener) {
        listeners.remove(listener);
        if (connection != null
                && listeners.stream().noneMatch(other -> other.channel().equals(listener.channel()))) {
            connection.async().unsubscribe(listener.channel());
        }
    }

    private void subscribe(Listener listener) {
        if (connection != null) {
            connection.async().subscribe(listener.channel()).thenRun(listener.onSubscribed());
        }
    }

    private void supervise() {
        boolean pingDue = ++checkCount % CHECKS_PER_PING == 0;
        boolean pingTimedOut = pingDue && ping != null && !ping.isDone();
        if (connection != null && (!connection.isOpen() || pingTimedOut || nodeDisconnected.getAsBoolean())) {
            connection.closeAsync();
            connection = null;
            ping = null;
        }
        if (connection == null) {
            connect();
        } else if (pingDue) {
            ping = connection.async().ping().toCompletableFuture();
        }
    }

    private void connect() {
        if (connecting || listeners.isEmpty()) {
            return;
        }
        connecting = true;
        Node node = router.anyNode();
        int disconnections = node.disconnections();
        nodeDisconnected = () -> node.disconnections() != disconnections;
        router.locate(node)
                .thenCompose(connector::openPubSub)
                .whenCompleteAsync(
                        (opened, error) -> {
                            connecting = false;
                            if (error != null) {
                                LOG.debug("Cannot subscribe yet", error);
                                router.recordFailure(node, RedisCallException.of(error));
                            } else {
                                useConnection(opened);
                            }
                        },
                        connector.io());
    }

    private void useConnection(StatefulRedisPubSubConnection<String, String> opened) {
        connection = opened;
        opened.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(String channel, String message) {
                for (Listener listener : listeners) {
                    if (listener.channel().equals(channel)) {
                        listener.onMessage().accept(message);
                    }
                }
            }
        });
        listeners.forEach(this::subscribe);
    }

    void close() {
        ScheduledFuture<?> running = supervision;
        if (running != null) {
            running.cancel(false);
        }
    }
}
