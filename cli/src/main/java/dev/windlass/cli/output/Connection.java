package dev.windlass.cli.output;

import dev.windlass.ClientOptions;
import dev.windlass.Windlass;
import dev.windlass.encryption.EncryptionKeys;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Which Redis and namespace a command uses: its options, else the environment, else the defaults. */
public final class Connection implements AutoCloseable {
    public static final Set<String> OPTIONS = Set.of("--redis", "--namespace", "--min-replicas");
    public static final String DEFAULT_URL = "redis://127.0.0.1:6379";

    @Option(
            names = "--redis",
            paramLabel = "URL",
            scope = ScopeType.INHERIT,
            order = 900,
            description = "redis://, rediss:// or redis-sentinel://. Default: WINDLASS_REDIS, or " + DEFAULT_URL + ".")
    @Nullable
    String url;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            order = 901,
            description = "The prefix of every key. Default: WINDLASS_NAMESPACE, or windlass.")
    @Nullable
    String namespace;

    @Option(
            names = "--min-replicas",
            paramLabel = "N",
            scope = ScopeType.INHERIT,
            order = 902,
            description = "Replicas that must have a job before it is accepted. Default: WINDLASS_MIN_REPLICAS, or 0.")
    @Nullable
    Integer minReplicas;

    private final Terminal terminal;
    private @Nullable Windlass client;

    public Connection(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The URL. It may hold a password, so it is never printed. */
    public String url() {
        return url != null ? url : terminal.variable("WINDLASS_REDIS").orElse(DEFAULT_URL);
    }

    public String namespace() {
        return namespace != null
                ? namespace
                : terminal.variable("WINDLASS_NAMESPACE").orElse(ClientOptions.DEFAULT.namespace());
    }

    /** The command's client, which is opened when it is first asked for and closed when the command ends. */
    public Windlass client() {
        if (client == null) {
            client = open();
        }
        return client;
    }

    /** A client, for the caller to close, whose changes are recorded under the name of whoever runs the command. */
    public Windlass open() {
        int replicas = minReplicas != null
                ? minReplicas
                : terminal.number("WINDLASS_MIN_REPLICAS").orElse(0);
        return Windlass.connect(
                        url(),
                        options -> options.namespace(namespace())
                                .minReplicas(replicas)
                                .encryptionKeys(EncryptionKeys.fromEnvironment(terminal.environment())))
                .as("cli " + System.getProperty("user.name") + "@"
                        + terminal.variable("HOSTNAME").orElseGet(Connection::lookUpHost));
    }

    @Override
    public void close() {
        if (client != null) {
            client.close();
        }
    }

    private static String lookUpHost() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "localhost";
        }
    }
}
