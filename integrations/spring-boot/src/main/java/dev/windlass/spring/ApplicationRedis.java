package dev.windlass.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.windlass.connection.RedisTls;
import dev.windlass.error.InvalidInputException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails.Node;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** The application's own Redis, from {@code spring.data.redis} or a service connection. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails")
class ApplicationRedis {
    private final ObjectProvider<DataRedisConnectionDetails> connectionDetails;
    private final Environment environment;

    ApplicationRedis(ObjectProvider<DataRedisConnectionDetails> connectionDetails, Environment environment) {
        this.connectionDetails = connectionDetails;
        this.environment = environment;
    }

    Optional<RedisTarget> findTarget() {
        return Optional.ofNullable(connectionDetails.getIfAvailable()).map(this::createTarget);
    }

    /** The topologies have the precedence that Boot gives them. */
    private RedisTarget createTarget(DataRedisConnectionDetails details) {
        SslBundle bundle = details.getSslBundle();
        // The details do not show a rediss:// URL, for which Boot turns TLS on separately.
        boolean tls = bundle != null
                || environment.getProperty("spring.data.redis.url", "").startsWith("rediss:");
        String scheme = tls ? "rediss" : "redis";
        String login = "://" + encode(details.getUsername()) + ":" + encode(details.getPassword()) + "@";
        var sentinel = details.getSentinel();
        var cluster = details.getCluster();
        var standalone = details.getStandalone();
        String url;
        if (sentinel != null) {
            url = scheme + "-sentinel" + login + formatNodes(sentinel.getNodes()) + "/" + sentinel.getDatabase()
                    + "?sentinelUser=" + encode(sentinel.getUsername())
                    + "&sentinelPassword=" + encode(sentinel.getPassword())
                    + "#" + encode(sentinel.getMaster());
        } else if (cluster != null) {
            url = scheme + login + formatNodes(cluster.getNodes());
        } else if (standalone != null && details.getMasterReplica() == null) {
            url = scheme + login + formatAddress(standalone.getHost(), standalone.getPort()) + "/"
                    + standalone.getDatabase();
        } else {
            throw new InvalidInputException(
                    "windlass.redis", "is required with spring.data.redis.masterreplica; set it to the primary's URL");
        }
        return new RedisTarget(url, bundle == null ? null : createTls(bundle));
    }

    private static RedisTls createTls(SslBundle bundle) {
        return new RedisTls(
                bundle.getManagers().getKeyManagerFactory(),
                bundle.getManagers().getTrustManagerFactory());
    }

    private static String formatNodes(List<Node> nodes) {
        return nodes.stream()
                .map(node -> formatAddress(node.host(), node.port()))
                .collect(joining(","));
    }

    private static String formatAddress(String host, int port) {
        boolean needsBrackets = host.contains(":") && !host.startsWith("[");
        return (needsBrackets ? "[" + host + "]" : host) + ":" + port;
    }

    private static String encode(@Nullable String text) {
        return text == null ? "" : URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
