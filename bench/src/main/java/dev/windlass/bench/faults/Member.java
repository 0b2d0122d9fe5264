package dev.windlass.bench.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import dev.windlass.bench.Commands;
import dev.windlass.bench.faults.check.Fault;
import dev.windlass.bench.faults.check.Role;
import dev.windlass.bench.faults.handlers.Handlers;
import dev.windlass.localredis.FaultyProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One place in the fleet: a process, its successors, and the ways to break it. */
final class Member implements AutoCloseable {
    private static final Pattern STARTED =
            Pattern.compile("listens on .*, port (\\d+)\\R|Worker \\S+ runs|Scheduler \\S+ has started");

    private final Role role;
    private final String place;
    private final Path directory;
    private final Optional<FaultyProxy> proxy;
    private final ProcessBuilder launcher;
    private final Consumer<String> onCrash;
    private volatile @Nullable Process process;
    private volatile int port;
    private int generation;
    private int skew;
    private boolean meantToEnd;
    private boolean closed;

    Member(Role role, int number, Stage stage, Store store, String apiUrl, Path directory, Consumer<String> onCrash)
            throws IOException {
        this.role = role;
        this.place = role.word() + "-" + number;
        this.directory = directory;
        this.onCrash = onCrash;
        proxy = role == Role.PULL_WORKER ? Optional.empty() : store.newProxy();
        String url =
                role == Role.PULL_WORKER ? apiUrl : proxy.map(FaultyProxy::url).orElse(store.url());
        // In a session of its own, it has its own share of a busy machine, and no signal of the terminal's reaches it.
        List<String> command = new ArrayList<>(List.of("setsid"));
        command.addAll(stage.product().command(role, url));
        launcher = new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        launcher.environment().keySet().removeIf(variable -> variable.startsWith("WINDLASS_"));
        launcher.environment().put(Handlers.PARTITION, file(".partition").toString());
        if (stage.has(Fault.SKEW_CLOCK) && role != Role.PULL_WORKER) {
            setClock();
            launcher.environment().putAll(Faketime.following(file(".clock")));
        }
    }

    Role role() {
        return role;
    }

    /** The name of its latest process, and of that one's log and journal. */
    synchronized String name() {
        return place + "." + generation;
    }

    /** Where an API listens, if it does. */
    OptionalInt port() {
        return port != 0 && process().isAlive() ? OptionalInt.of(port) : OptionalInt.empty();
    }

    /** Whether it is a scheduler whose last word on the matter is that it leads. */
    boolean leads() {
        return role == Role.SCHEDULER
                && readLog()
                        .lines()
                        .filter(line -> line.contains("Leadership: "))
                        .reduce((earlier, later) -> later)
                        .filter(line -> line.endsWith(" leads"))
                        .isPresent();
    }

    synchronized void launch() throws IOException {
        if (!closed) {
            generation++;
            port = 0;
            launcher.environment().put(Handlers.JOURNAL, name() + ".journal");
            process = launcher.redirectOutput(log().toFile()).start();
        }
    }

    void awaitStart() throws InterruptedException {
        Await.until(name() + " had started", () -> {
            if (!process().isAlive()) {
                throw new IllegalStateException(name() + " did not start; see " + log());
            }
            Matcher started = STARTED.matcher(readLog());
            boolean found = started.find();
            port = found && role == Role.API ? Integer.parseInt(started.group(1)) : 0;
            return found;
        });
    }

    /** Returns once the fault is lifted, or the process is gone. A worker's freeze or partition outlasts its lease. */
    void strike(Fault fault, Random random) throws IOException, InterruptedException {
        long millis = role == Role.WORKER || role == Role.PULL_WORKER
                ? random.nextInt(19_000, 23_000)
                : random.nextInt(4000, 8000);
        meantToEnd = fault == Fault.KILL || fault == Fault.ROLL_OUT;
        switch (fault) {
            case KILL -> process().destroyForcibly().waitFor();
            case ROLL_OUT -> terminate();
            case FREEZE -> {
                signal("STOP");
                Thread.sleep(millis);
                signal("CONT");
            }
            case PARTITION -> {
                Files.createFile(file(".partition"));
                proxy.orElseThrow().blackHole(true);
                Thread.sleep(millis);
                proxy.orElseThrow().blackHole(false);
                Files.delete(file(".partition"));
            }
            case DROP_REPLIES -> dropReplies(random);
            case SKEW_CLOCK -> {
                skew = skew == 0 ? (random.nextBoolean() ? 600 : -600) : -skew;
                setClock();
            }
            default -> throw new IllegalArgumentException("a process cannot have a " + fault);
        }
    }

    /** Replaces the process if it is gone, as a supervisor would, and reports it if no fault was meant to end it. */
    void mend() throws IOException, InterruptedException {
        if (!process().isAlive()) {
            if (!meantToEnd) {
                onCrash.accept(
                        name() + " ended by itself, with status " + process().exitValue());
            }
            meantToEnd = false;
            launch();
            awaitStart();
        }
    }

    private void terminate() throws InterruptedException {
        process().destroy();
        if (!process().waitFor(30, TimeUnit.SECONDS)) {
            onCrash.accept(name() + " was still running 30 seconds after SIGTERM");
            process().destroyForcibly().waitFor();
        } else if (process().exitValue() != 0) {
            onCrash.accept(name() + " answered SIGTERM with status " + process().exitValue());
        }
    }

    private void dropReplies(Random random) throws InterruptedException {
        for (int i = 0; i < 10; i++) {
            CompletableFuture<Void> dropped = proxy.orElseThrow().dropNextReplyTo("EVALSHA");
            Await.until(name() + " had lost a reply", dropped::isDone);
            Thread.sleep(random.nextInt(200));
        }
    }

    private void setClock() throws IOException {
        Files.move(
                Files.writeString(file(".clock.new"), (skew < 0 ? "" : "+") + skew + "\n"),
                file(".clock"),
                ATOMIC_MOVE);
    }

    private void signal(String signal) {
        if (process().isAlive()) {
            Commands.output(
                    List.of("sh", "-c", "kill -" + signal + " " + process().pid()), Map.of());
        }
    }

    private Process process() {
        return requireNonNull(process, "it has not been launched");
    }

    private Path file(String ending) {
        return directory.resolve(place + ending);
    }

    private Path log() {
        return directory.resolve(name() + ".log");
    }

    private String readLog() {
        try {
            return Files.readString(log(), ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
        proxy.ifPresent(FaultyProxy::close);
    }
}
