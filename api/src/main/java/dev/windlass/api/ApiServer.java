package dev.windlass.api;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.windlass.Windlass;
import dev.windlass.api.auth.ClientAuthorizer;
import dev.windlass.api.auth.RequestAuthenticator;
import dev.windlass.api.auth.Sessions;
import dev.windlass.api.auth.SignatureV4;
import dev.windlass.api.auth.Tokens;
import dev.windlass.api.pull.ClaimAdmission;
import dev.windlass.api.rest.EnqueueHandler;
import dev.windlass.api.rest.LongPollRegistry;
import dev.windlass.api.rest.Probes;
import dev.windlass.api.server.AdmissionControl;
import dev.windlass.api.server.BasePath;
import dev.windlass.api.server.FastPath;
import dev.windlass.api.server.ServerLimits;
import dev.windlass.api.sqs.SqsHandler;
import dev.windlass.api.webhook.RejectionRecorder;
import dev.windlass.api.webhook.WebhookRegistry;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Timers;
import dev.windlass.job.BulkExecutor;
import dev.windlass.spi.pull.PullStore;
import io.micronaut.context.ApplicationContext;
import io.micronaut.http.netty.channel.ChannelPipelineCustomizer;
import io.micronaut.http.server.exceptions.ServerStartupException;
import io.micronaut.http.server.netty.NettyServerCustomizer;
import io.micronaut.runtime.server.EmbeddedServer;
import io.micronaut.web.router.Router;
import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The HTTP API, running. It reads no environment variable or file, and leaves signals to whoever started it. */
public final class ApiServer implements AutoCloseable {
    private static final Duration DRAIN_TIMEOUT = ofSeconds(20);
    private static final Duration FLUSH_TIMEOUT = ofSeconds(1);

    private final AdmissionControl admission;
    private final ApplicationContext context;
    private final PullStore pullStore;
    private volatile @Nullable BulkExecutor bulkExecutor;
    private volatile @Nullable Channel listener;

    private ApiServer(
            Windlass windlass, ApiOptions options, ServerLimits limits, Tokens tokens, InetSocketAddress address) {
        BasePath basePath = new BasePath(options.basePath());
        WebhookRegistry webhooks = new WebhookRegistry(options.hooks());
        Sessions sessions = new Sessions(windlass, tokens, basePath.value());
        // The client is not a bean, so a route can get it only as an AuthorizedClient.
        ClientAuthorizer authorizer = new ClientAuthorizer(windlass);
        ClaimAdmission claimAdmission = new ClaimAdmission(limits);
        this.pullStore = windlass.runtime().pullStore();
        FastPath fastPath =
                new EnqueueHandler(authorizer).or(new SqsHandler(authorizer, new SignatureV4(tokens), claimAdmission));
        this.admission =
                new AdmissionControl(limits, basePath, new RequestAuthenticator(tokens, sessions), webhooks, fastPath);
        this.context = ApplicationContext.builder()
                .classLoader(NestedJarClassLoader.wrapIfNested(ApiServer.class.getClassLoader()))
                .deduceEnvironment(false)
                .enableDefaultPropertySources(false)
                .environmentPropertySource(false)
                .bootstrapEnvironment(false)
                .banner(false)
                .properties(createProperties(address))
                .singletons(
                        basePath,
                        tokens,
                        sessions,
                        authorizer,
                        claimAdmission,
                        webhooks,
                        new RejectionRecorder(webhooks, options.metrics()),
                        new LongPollRegistry(limits.maxLongPolls()),
                        new Probes(
                                options.health(),
                                () -> options.health().get().and(windlass.health()),
                                options.metrics()))
                .build();
    }

    /**
     * Starts serving. Redis need not be up yet.
     *
     * @throws WindlassException if the tokens are malformed, the host is beyond loopback with no tokens, or the port is taken
     */
    public static ApiServer start(Windlass windlass, ApiOptions options) {
        return start(windlass, options, ServerLimits.standard());
    }

    static ApiServer start(Windlass windlass, ApiOptions options, ServerLimits limits) {
        Tokens tokens = Tokens.parse(options.tokens());
        InetSocketAddress address = new InetSocketAddress(Listening.resolveHost(options.host()), options.port());
        if (tokens.isEmpty() && !address.getAddress().isLoopbackAddress()) {
            throw new InvalidInputException(
                    "host",
                    Strings.quote(options.host()) + " can be reached from other machines, and there are no tokens;"
                            + " set WINDLASS_TOKENS to role:secret,... or listen on 127.0.0.1");
        }
        Listening.checkPortAvailable(address);
        ApiServer server = new ApiServer(windlass, options, limits, tokens, address);
        try {
            server.listen();
            server.bulkExecutor = windlass.jobs().bulk().startExecutor();
        } catch (RuntimeException e) {
            server.close();
            throw e instanceof ServerStartupException ? Listening.createBindException(address, e) : e;
        }
        server.admission.bindTo(options.metrics());
        return server;
    }

    /** One event loop handles about as many enqueues as one Redis, and fewer loops produce larger batches. */
    private static Map<String, Object> createProperties(InetSocketAddress address) {
        return Map.of(
                "micronaut.server.host",
                address.getAddress().getHostAddress(),
                "micronaut.server.port",
                address.getPort() == 0 ? -1 : address.getPort(),
                "micronaut.server.netty.max-header-size",
                ServerLimits.MAX_HEADER_BYTES,
                "micronaut.server.idle-timeout",
                "-1s",
                "micronaut.netty.event-loops.default.num-threads",
                Math.max(1, Runtime.getRuntime().availableProcessors() / 2),
                "micronaut.netty.event-loops.default.prefer-native-transport",
                true,
                "micronaut.netty.event-loops.default.shutdown-quiet-period",
                "0s",
                "micronaut.netty.event-loops.parent.num-threads",
                1,
                "micronaut.netty.event-loops.parent.prefer-native-transport",
                true,
                "micronaut.netty.event-loops.parent.shutdown-quiet-period",
                "0s");
    }

    private void listen() {
        EmbeddedServer server = context.start().getBean(EmbeddedServer.class);
        Router router = context.getBean(Router.class);
        ((NettyServerCustomizer.Registry) server).register(new NettyServerCustomizer() {
            @Override
            public NettyServerCustomizer specializeForChannel(Channel channel, ChannelRole role) {
                if (role == ChannelRole.LISTENER) {
                    listener = channel;
                    return this;
                }
                return new NettyServerCustomizer() {
                    @Override
                    public void onStreamPipelineBuilt() {
                        admission.registerConnection(
                                channel, ChannelPipelineCustomizer.HANDLER_HTTP_SERVER_CODEC, router);
                    }
                };
            }
        });
        server.start();
    }

    public int port() {
        return ((InetSocketAddress) requireNonNull(listener).localAddress()).getPort();
    }

    ApplicationContext context() {
        return context;
    }

    /**
     * Stops listening, and completes the requests in flight, for up to 20 seconds. Requests that wait for a job complete
     * immediately. The client is left open.
     */
    @Override
    public void close() {
        Channel listening = listener;
        if (listening != null && listening.isOpen()) {
            listening.close().awaitUninterruptibly();
        }

        admission.drain(DRAIN_TIMEOUT);
        Timers.endsWithin(FLUSH_TIMEOUT.toMillis(), pullStore.flushSeries());
        BulkExecutor executor = bulkExecutor;
        if (executor != null) {
            executor.close();
        }
        // Closing the context first would terminate the event loops that the server needs to stop.
        if (context.isRunning()) {
            context.getBean(EmbeddedServer.class).stop();
        }
        context.close();
    }
}
