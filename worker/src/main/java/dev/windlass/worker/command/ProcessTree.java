package dev.windlass.worker.command;

import static java.time.Duration.ofMillis;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program and all that it starts. It runs in a process group of its own, so a Ctrl-C that is meant for the worker does not
 * reach it; and beside a guard, so it does not outlive a worker that is killed, and overlap the job's next attempt.
 */
final class ProcessTree {
    /** Java cannot make a process group. macOS has no setsid program, but it has Perl. */
    private static final List<String> OWN_GROUP = onPath("setsid", "--")
            .or(() -> onPath("perl", "-e", "setpgrp; exec {$ARGV[0]} @ARGV; die \"$ARGV[0]: $!\\n\"", "--"))
            .filter(prefix -> Files.isExecutable(Path.of("/bin/sh")))
            .orElse(List.of());

    /** Ends the group when its input closes, which the end of this JVM does too. It is given a number and nothing else. */
    private static final String GUARD = "read line; kill -s TERM -- -$0 && { sleep 0.5; kill -s KILL -- -$0; }";

    /**
     * Once a program has ended, the JDK reads its pipes into memory until they are empty, and blocks every other reader. A
     * background child that never stops printing would make that endless, so a tree that is not released by then is ended.
     */
    private static final Executor AFTER_FLOOD = CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS);

    private final Process process;
    private volatile @Nullable Process guard;

    private ProcessTree(Process process) {
        this.process = process;
    }

    static ProcessTree start(List<String> arguments, @Nullable Path dir, Map<String, String> environment)
            throws IOException {
        ProcessBuilder builder = inOwnGroup(arguments).directory(dir == null ? null : dir.toFile());
        builder.environment().keySet().retainAll(Set.of("PATH", "HOME", "LANG"));
        builder.environment().putAll(environment);
        ProcessTree tree = new ProcessTree(builder.start());
        try {
            if (!OWN_GROUP.isEmpty()) {
                tree.guard = inOwnGroup(List.of("/bin/sh", "-c", GUARD, Long.toString(tree.process.pid())))
                        .redirectOutput(Redirect.DISCARD)
                        .redirectError(Redirect.DISCARD)
                        .start();
            }
        } catch (IOException e) {
            tree.end(Duration.ZERO);
            throw e;
        }
        tree.process.toHandle().onExit().thenRunAsync(tree::endGroup, AFTER_FLOOD);
        return tree;
    }

    Process process() {
        return process;
    }

    /** Leaves alone whatever the program has left running. */
    void release() {
        if (guard != null) {
            guard.destroyForcibly();
        }
    }

    /** Sends TERM, and after the grace KILL. The guard then does the same for those whose parents had already gone. */
    void end(Duration grace) {
        List<ProcessHandle> known = withDescendants(process.toHandle()).toList();
        known.forEach(ProcessHandle::destroy);
        long deadline = System.nanoTime() + grace.toNanos();
        while (known.stream().anyMatch(ProcessTree::runs) && System.nanoTime() - deadline < 0) {
            Thread.interrupted();
            LockSupport.parkNanos(ofMillis(10).toNanos());
        }
        known.stream()
                .filter(ProcessHandle::isAlive)
                .flatMap(ProcessTree::withDescendants)
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
        endGroup().join();
        process.toHandle().onExit().join();
    }

    private CompletableFuture<?> endGroup() {
        Process watching = guard;
        if (watching == null) {
            return CompletableFuture.completedFuture(null);
        }
        try {
            watching.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return watching.onExit();
    }

    /** An orphan that has ended counts as alive until init collects it, but it no longer has a program. */
    static boolean runs(ProcessHandle handle) {
        return handle.isAlive() && handle.info().command().isPresent();
    }

    private static Stream<ProcessHandle> withDescendants(ProcessHandle root) {
        return Stream.concat(Stream.of(root), root.descendants());
    }

    private static ProcessBuilder inOwnGroup(List<String> arguments) {
        return new ProcessBuilder(
                Stream.concat(OWN_GROUP.stream(), arguments.stream()).toList());
    }

    private static Optional<List<String>> onPath(String program, String... arguments) {
        return Stream.of((System.getenv().getOrDefault("PATH", "") + File.pathSeparator + "/usr/bin")
                        .split(File.pathSeparator))
                .map(directory -> new File(directory, program))
                .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
                .findFirst()
                .map(file -> Stream.concat(Stream.of(file.getPath()), Stream.of(arguments))
                        .toList());
    }
}
