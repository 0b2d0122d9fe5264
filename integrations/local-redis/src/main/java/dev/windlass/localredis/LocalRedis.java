package dev.windlass.localredis;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A real Redis in a child process, on loopback only.
 *
 * <p>The program is the one that {@code WINDLASS_REDIS_SERVER} names, else {@code redis-server} or {@code
 * valkey-server} on {@code PATH}, else a bundled Redis 7.0. It runs in a process group of its own, so Ctrl-C does not
 * reach it, and it is stopped when this JVM ends, even by SIGKILL.
 */
public final class LocalRedis implements AutoCloseable {
    private static final Set<LocalRedis> CLOSED_ON_SHUTDOWN = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> CLOSED_ON_SHUTDOWN.forEach(LocalRedis::close), "local-redis-stop"));
    }

    private final Programs programs;
    private final List<String> commandLine;
    private final DataDirectory directory;
    private final int port;
    private final int tlsPort;
    private final @Nullable String password;
    private volatile ServerProcess process;
    private boolean closed;

    private LocalRedis(Builder builder, DataDirectory directory, int port) throws IOException {
        this.programs = builder.programs;
        this.tlsPort = builder.tls ? Loopback.freePort() : 0;
        this.commandLine = builder.commandLine(directory.path(), port, tlsPort);
        this.directory = directory;
        this.port = port;
        this.password = builder.password;
        this.process = ServerProcess.start(programs, commandLine, directory.path());
    }

    /** Describes a server to start: by default on a free port, keeping nothing on disk. */
    public static Builder builder() {
        return new Builder();
    }

    /** Whether a Redis answers there, even if only to ask for a password or to say that it is loading. */
    public static boolean answers(String host, int port) {
        try {
            return Resp.call(host, port, 2_000, List.of(List.of("PING"))).equals(List.of("PONG"));
        } catch (ErrorReplyException e) {
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** The address, as {@code redis://127.0.0.1:port}. */
    public String url() {
        return Loopback.url(port);
    }

    /** The port, which a restart keeps. */
    public int port() {
        return port;
    }

    /** The port that it tells other servers and their clients of: the one for TLS if it has one, else {@link #port()}. */
    public int announcedPort() {
        return tlsPort == 0 ? port : tlsPort;
    }

    /** The id of the latest server process. */
    public long pid() {
        return process.pid();
    }

    /** Shuts the server down cleanly, and waits until it has gone. */
    public synchronized void stop() {
        process.stop();
    }

    /** Ends the server with SIGKILL, and waits until it has gone. */
    public synchronized void kill() {
        process.kill();
    }

    /** Stops the server if it runs, starts it on the same port and directory, and waits until it answers. */
    public synchronized void restart() {
        if (closed) {
            throw new IllegalStateException("this Redis is closed: start a new one");
        }
        process.stop();
        try {
            process = ServerProcess.start(programs, commandLine, directory.path());
        } catch (IOException e) {
            throw new UncheckedIOException("Redis did not restart: " + e, e);
        }
    }

    /** Suspends the server with SIGSTOP: its sockets stay open, and nothing is answered. */
    public synchronized void freeze() {
        process.freeze();
    }

    /** Resumes a frozen server. */
    public synchronized void thaw() {
        process.thaw();
    }

    /**
     * Runs one command on a new connection. The reply comes as text: an array has one element on each line, and nil is
     * empty.
     *
     * @throws ErrorReplyException if Redis answers with an error
     */
    public String command(String... args) {
        return String.join("\n", call(List.of(args)));
    }

    List<String> call(List<String> command) {
        if (command.isEmpty()) {
            throw new IllegalArgumentException("command: expected a name such as \"PING\", got nothing");
        }
        try {
            var commands = password == null ? List.of(command) : List.of(List.of("AUTH", password), command);
            return Resp.call(Loopback.HOST, port, 30_000, commands);
        } catch (IOException e) {
            throw new UncheckedIOException(url() + " did not answer " + command.get(0) + ": " + e.getMessage(), e);
        }
    }

    @Nullable
    String password() {
        return password;
    }

    boolean responsive() {
        return process.responsive();
    }

    boolean follows(LocalRedis primary) {
        String info;
        try {
            info = command("INFO", "replication");
        } catch (UncheckedIOException _) {
            // A sentinel closes a server's client connections when it reconfigures it. Callers poll with a timeout.
            return false;
        }
        return info.contains("master_link_status:up") && info.contains("master_port:" + primary.announcedPort() + "\r");
    }

    /** Stops the server, and removes its directory if that is a temporary one. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (directory.temporary()) {
            process.kill();
        } else {
            process.stop();
        }
        directory.close();
        CLOSED_ON_SHUTDOWN.remove(this);
    }

    @Override
    public String toString() {
        return url();
    }

    /** The settings of a {@link LocalRedis}. */
    public static final class Builder {
        private static final Set<String> RESERVED = Set.of("bind", "port", "dir", "daemonize", "logfile", "loglevel");

        private final List<String> options = new ArrayList<>();
        private Programs programs = new Programs(System.getenv());
        private int port;
        private @Nullable Path directory;
        private @Nullable String password;
        private @Nullable String sentinelConfig;
        private boolean tls;
        private boolean shutdownHook = true;

        private Builder() {}

        /** Listens on this port; 0, the default, takes a free one. */
        public Builder port(int port) {
            if (port < 0 || port > 65_535) {
                throw new IllegalArgumentException("port: expected 0 to 65535, got " + port);
            }
            this.port = port;
            return this;
        }

        /** Keeps the server's files here, and leaves them on close. The directory is made if it is missing. */
        public Builder directory(Path directory) {
            this.directory = directory;
            return this;
        }

        /** Syncs every write to disk before its reply. */
        public Builder durable() {
            return option("appendonly", "yes").option("appendfsync", "always");
        }

        /** Asks clients for this password, and gives it to a primary. */
        public Builder password(String secret) {
            return option("requirepass", secret).option("masterauth", secret);
        }

        /**
         * Also listens on {@link LocalRedis#announcedPort()} with TLS, and uses TLS towards other servers. It asks for no
         * client's certificate unless {@code tls-auth-clients} is set afterwards. The bundled Redis has no TLS.
         */
        public Builder tls(Path certificate, Path key, Path authority) {
            tls = true;
            return option("tls-cert-file", certificate.toString())
                    .option("tls-key-file", key.toString())
                    .option("tls-ca-cert-file", authority.toString())
                    .option("tls-auth-clients", "no")
                    .option("tls-replication", "yes")
                    .option("tls-cluster", "yes");
        }

        /** Adds a line of Redis configuration, as in {@code option("maxmemory", "8mb")}. */
        public Builder option(String name, String... values) {
            if (RESERVED.stream().anyMatch(name::equalsIgnoreCase)) {
                throw new IllegalArgumentException(
                        name + ": LocalRedis sets this itself; port() and directory() are yours to choose");
            }
            if (name.equalsIgnoreCase("requirepass") && values.length == 1) {
                password = values[0];
            }
            options.add("--" + name);
            options.addAll(List.of(values));
            return this;
        }

        /**
         * Keeps the server up while the JVM's shutdown hooks run, so that one of them can finish its work and then
         * call {@link LocalRedis#close()}. If none does, the server is stopped just after the JVM has ended.
         */
        public Builder withoutShutdownHook() {
            shutdownHook = false;
            return this;
        }

        Builder sentinel(String config) {
            sentinelConfig = config;
            return this;
        }

        Builder environment(Map<String, String> environment) {
            programs = new Programs(environment);
            return this;
        }

        /**
         * Starts the server and waits until it answers.
         *
         * @throws IllegalStateException with the end of the server's log, if it does not start
         */
        public LocalRedis start() {
            for (int tries = 1; ; tries++) {
                try {
                    return startOn(port == 0 ? Loopback.freePort() : port);
                } catch (IOException e) {
                    throw new UncheckedIOException("Redis did not start: " + e, e);
                } catch (IllegalStateException e) {
                    boolean lostRace =
                            port == 0 && String.valueOf(e.getMessage()).contains("in use");
                    if (!lostRace || tries == 10) {
                        throw e;
                    }
                }
            }
        }

        private LocalRedis startOn(int chosenPort) throws IOException {
            var data = directory == null ? DataDirectory.createTemporary() : DataDirectory.at(directory);
            try {
                var redis = new LocalRedis(this, data, chosenPort);
                if (shutdownHook) {
                    CLOSED_ON_SHUTDOWN.add(redis);
                }
                return redis;
            } catch (IOException | RuntimeException e) {
                data.close();
                throw e;
            }
        }

        private List<String> commandLine(Path data, int chosenPort, int tlsPort) throws IOException {
            var line = new ArrayList<>(List.of(programs.server(data).toString()));
            if (sentinelConfig != null) {
                line.add(Files.writeString(data.resolve("sentinel.conf"), sentinelConfig)
                        .toString());
                line.add("--sentinel");
            }
            line.addAll(List.of("--port", Integer.toString(chosenPort), "--bind", Loopback.HOST));
            line.addAll(List.of("--save", "", "--repl-diskless-sync-delay", "0"));
            if (tls) {
                line.addAll(List.of("--tls-port", Integer.toString(tlsPort)));
            }
            line.addAll(options);
            return line;
        }
    }
}
