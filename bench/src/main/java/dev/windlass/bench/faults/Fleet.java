package dev.windlass.bench.faults;

import dev.windlass.bench.faults.check.Role;
import dev.windlass.bench.faults.check.Seen;
import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;

/** The processes of a stage. */
final class Fleet implements AutoCloseable {
    private final Path directory;
    private final LoadBalancer loadBalancer;
    private final List<Member> members = new CopyOnWriteArrayList<>();
    private final Set<Member> taken = ConcurrentHashMap.newKeySet();
    private final List<String> crashes = new CopyOnWriteArrayList<>();
    private final Thread onInterrupt = new Thread(() -> members.forEach(Member::close));

    Fleet(Path directory) throws IOException {
        this.directory = directory;
        loadBalancer = new LoadBalancer(this::chooseApiPort);
        Runtime.getRuntime().addShutdownHook(onInterrupt);
    }

    void start(Stage stage, Store store) throws IOException, InterruptedException {
        stage.product().install(directory);
        for (Map.Entry<Role, Integer> role : stage.processes().entrySet()) {
            for (int number = 1; number <= role.getValue(); number++) {
                Member member =
                        new Member(role.getKey(), number, stage, store, loadBalancer.url(), directory, crashes::add);
                members.add(member);
                member.launch();
            }
        }
        for (Member member : members) {
            member.awaitStart();
        }
    }

    Optional<URI> api(String path) {
        return chooseApiPort().stream()
                .mapToObj(port -> URI.create("http://127.0.0.1:" + port + path))
                .findAny();
    }

    /** One of the APIs that listen, as a load balancer would choose. It cannot tell that one is frozen or cut off. */
    private OptionalInt chooseApiPort() {
        int[] ports =
                members.stream().flatMapToInt(member -> member.port().stream()).toArray();
        return ports.length == 0
                ? OptionalInt.empty()
                : OptionalInt.of(ports[ThreadLocalRandom.current().nextInt(ports.length)]);
    }

    /** Chooses a victim that no other lane has: of the schedulers, the leader. */
    Member take(Role role, Random random) {
        List<Member> all =
                members.stream().filter(member -> member.role() == role).toList();
        int at = random.nextInt(all.size());
        at = all.stream().filter(Member::leads).findFirst().map(all::indexOf).orElse(at);
        while (!taken.add(all.get(at))) {
            at = (at + 1) % all.size();
        }
        return all.get(at);
    }

    void release(Member member) {
        taken.remove(member);
    }

    List<String> crashes() throws IOException, InterruptedException {
        for (Member member : members) {
            member.mend();
        }
        return List.copyOf(crashes);
    }

    /** What the handlers of every process, living or not, have seen so far. */
    List<Seen> journals() throws IOException {
        List<Seen> attempts = new ArrayList<>();
        try (DirectoryStream<Path> journals = Files.newDirectoryStream(directory, "*.journal")) {
            for (Path journal : journals) {
                attempts.addAll(Seen.read(journal.getFileName().toString().replace(".journal", ""), journal));
            }
        }
        return attempts;
    }

    @Override
    public void close() throws IOException {
        members.forEach(Member::close);
        loadBalancer.close();
        Runtime.getRuntime().removeShutdownHook(onInterrupt);
    }
}
