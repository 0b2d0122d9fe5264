package dev.windlass.api.server;

import dev.windlass.api.auth.ApiPrincipal;
import dev.windlass.api.auth.RequestAuthenticator;
import dev.windlass.api.problem.Problem;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micronaut.web.router.Router;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;

/** The state that a server's connections share: authentication, memory budgets, the connection limit and draining. */
public final class AdmissionControl {
    /** Decides from a request's head whether its body is signed. */
    @FunctionalInterface
    public interface MacFactory {
        /** Returns the MACs that are to consume the body, one for each key, or none if the path takes no signed body. */
        List<Mac> createMacs(String path, HttpHeaders headers);
    }

    private static final Pattern ABSOLUTE_TARGET =
            Pattern.compile("(?i)https?://(?<authority>[\\w.:\\[\\]-]++)(?:/|(?=\\?|$))(?<rest>.*)");

    private final ServerLimits limits;
    private final BasePath basePath;
    private final RequestAuthenticator authenticator;
    private final MacFactory macFactory;
    private final FastPath fastPath;
    private final MemoryBudget bodyBudget;
    // A separate budget, so that clients without a token cannot exhaust the budget of the others.
    private final MemoryBudget anonymousBodyBudget = new MemoryBudget(4L * ServerLimits.MAX_ANONYMOUS_BODY_BYTES);
    private final MemoryBudget inputBudget;
    private final ChannelGroup connections = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
    private final List<LongAdder> responseCounts =
            Stream.generate(LongAdder::new).limit(6).toList();
    private volatile boolean draining;

    public AdmissionControl(
            ServerLimits limits,
            BasePath basePath,
            RequestAuthenticator authenticator,
            MacFactory macFactory,
            FastPath fastPath) {
        this.limits = limits;
        this.basePath = basePath;
        this.authenticator = authenticator;
        this.macFactory = macFactory;
        this.fastPath = fastPath;
        this.bodyBudget = new MemoryBudget(limits.maxBodyBytes());
        this.inputBudget = new MemoryBudget(limits.maxBufferedBytes());
    }

    /** Installs the handlers of a new connection around the HTTP codec named {@code codecName}. */
    public void registerConnection(Channel channel, String codecName, Router router) {
        if (connections.size() >= limits.maxConnections()) {
            channel.close();
            return;
        }
        connections.add(channel);
        RequestFramer framer = new RequestFramer(inputBudget);
        channel.pipeline()
                .addBefore(codecName, "request-framer", framer)
                .addAfter(codecName, "connection-handler", new ConnectionHandler(this, framer, fastPath, router));
        if (draining) {
            channel.close();
        }
    }

    /** Closes each connection after its current response, and all remaining connections after {@code timeout}. */
    public void drain(Duration timeout) {
        draining = true;
        connections.forEach(channel -> channel.pipeline().fireUserEventTriggered(ConnectionHandler.Signal.DRAIN));
        connections.newCloseFuture().awaitUninterruptibly(timeout.toMillis());
        connections.close().awaitUninterruptibly();
    }

    public void bindTo(MeterRegistry metrics) {
        Gauge.builder("windlass.http.connections", connections, ChannelGroup::size)
                .description("Open connections")
                .register(metrics);
        Gauge.builder(
                        "windlass.http.held",
                        this,
                        self -> self.bodyBudget.usedBytes() + self.anonymousBodyBudget.usedBytes())
                .description("Bodies of requests and responses in flight")
                .baseUnit("bytes")
                .register(metrics);
        Gauge.builder("windlass.http.buffered", inputBudget, MemoryBudget::usedBytes)
                .description("Incomplete request heads and pipelined requests")
                .baseUnit("bytes")
                .register(metrics);
        for (int statusClass = 2; statusClass <= 5; statusClass++) {
            FunctionCounter.builder("windlass.http.replies", responseCounts.get(statusClass), LongAdder::doubleValue)
                    .description("Responses, by status class")
                    .tag("status", statusClass + "xx")
                    .register(metrics);
        }
    }

    /** Authenticates and validates a request's head, or throws a {@link Problem}. */
    Request admit(HttpRequest head) {
        convertToOriginForm(head);
        HttpHeaders headers = head.headers();
        int queryIndex = head.uri().indexOf('?');
        String path = basePath.strip(queryIndex < 0 ? head.uri() : head.uri().substring(0, queryIndex));
        if (queryIndex >= 0 && RequestAuthenticator.isEventPath(path)) {
            copyAccessToken(Query.parse(head.uri().substring(queryIndex + 1)), headers);
        }
        ApiPrincipal principal = authenticator.authenticate(head.method(), path, headers);
        String encoding = headers.get(HttpHeaderNames.CONTENT_ENCODING);
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw new Problem(415, "the body has a Content-Encoding; send it uncompressed");
        }
        boolean trusted = principal.isAuthenticated() || authenticator.hasSignedCookie(headers);
        MemoryBudget budget = trusted ? bodyBudget : anonymousBodyBudget;
        MemoryBudget.Reservation reservation = budget.createReservation();
        int headBytes = estimateCountedBytes(head);
        RequestBody body = new RequestBody(
                reservation,
                headBytes,
                trusted ? ServerLimits.MAX_BODY_BYTES : ServerLimits.MAX_ANONYMOUS_BODY_BYTES,
                HttpUtil.isTransferEncodingChunked(head) ? -1 : HttpUtil.getContentLength(head, 0L),
                head.method().equals(HttpMethod.POST) ? macFactory.createMacs(path, headers) : List.of());
        if (headBytes > 0 && !reservation.tryGrow(headBytes, headBytes)) {
            throw RequestBody.createOverloadProblem();
        }
        return new Request(head, basePath, path, principal, body, reservation, budget, bodyBudget);
    }

    /** A server must accept a target such as {@code http://host/path}, whose host replaces the header (RFC 9112, 3.2.2). */
    private static void convertToOriginForm(HttpRequest head) {
        if (head.uri().startsWith("/")) {
            return;
        }
        Matcher target = ABSOLUTE_TARGET.matcher(head.uri());
        if (target.matches()) {
            head.headers().set(HttpHeaderNames.HOST, target.group("authority"));
            head.setUri("/" + target.group("rest"));
        }
    }

    /** The CloudEvents webhook specification requires {@code ?access_token=}, for senders that cannot set a header. */
    private static void copyAccessToken(Query query, HttpHeaders headers) {
        String token = query.text("access_token");
        if (token != null && !headers.contains(HttpHeaderNames.AUTHORIZATION) && token.matches("[!-~]+")) {
            headers.set(HttpHeaderNames.AUTHORIZATION, "Bearer " + token);
        }
    }

    /** Returns the heap size of {@code head}, or 0 if it is too small to be counted. */
    private static int estimateCountedBytes(HttpRequest head) {
        int bytes = head.uri().length();
        for (var headers = head.headers().iteratorCharSequence(); headers.hasNext(); ) {
            var header = headers.next();
            bytes += header.getKey().length() + header.getValue().length() + ServerLimits.HEADER_OVERHEAD_BYTES;
        }
        return bytes > ServerLimits.SMALL_HEAD_BYTES ? bytes : 0;
    }

    void countResponse(int status) {
        responseCounts.get(status / 100).increment();
    }

    ServerLimits limits() {
        return limits;
    }

    boolean isDraining() {
        return draining;
    }
}
