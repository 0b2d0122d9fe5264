package dev.windlass.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.cli.output.Connection;
import dev.windlass.cli.output.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class HelpTest {
    private static final Pattern CALL = Pattern.compile("(?:^|[ /])windlass ((?:'[^']*'|[^'|>&#])+)");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|\"([^\"]*)\"|(\\S+)");

    private final Terminal terminal = Terminal.system();

    @Test
    void everyCommandHasExamplesThatParse() {
        List<CommandLine> commands = all(parser()).toList();
        assertThat(commands).hasSizeGreaterThan(40).allSatisfy(command -> {
            String[] footer = command.getCommandSpec().usageMessage().footer();
            assertThat(parseExamples(String.join("\n", footer).replace("%n", "\n")))
                    .as(command.getCommandSpec().qualifiedName())
                    .isPositive();
            assertThat(command.getUsageMessage()).contains("Example", "--redis");
        });
    }

    @Test
    void theManualsExamplesParse() throws IOException {
        String manual = Files.readString(Path.of("../docs/cli.md"));
        String examples = Pattern.compile("(?s)```sh\n(.*?)```")
                .matcher(manual)
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        assertThat(parseExamples(examples)).isEqualTo(examples.lines().count());
    }

    @Test
    void bashCompletesVerbsAndOptions() throws Exception {
        String ask = "\nCOMP_WORDS=(windlass dlq replay --ra); COMP_CWORD=3; COMP_LINE='windlass dlq replay --ra'"
                + "\n_complete_windlass; echo \"${COMPREPLY[@]}\"\n";
        Process bash = new ProcessBuilder("bash").start();
        try (var script = bash.getOutputStream()) {
            script.write((Cli.BARE.ok("completion", "bash").out() + ask).getBytes(UTF_8));
        }
        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8)).isEqualTo("--rate\n");
    }

    private CommandLine parser(String... args) {
        return new RootCommand(terminal, new Connection(terminal)).parser(args);
    }

    private static Stream<CommandLine> all(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpTest::all));
    }

    private long parseExamples(String text) {
        List<String[]> calls = text.lines()
                .flatMap(line -> CALL.matcher(line).results().limit(1))
                .map(call -> WORD.matcher(call.group(1))
                        .results()
                        .map(word -> word.group(3) != null ? word.group() : word.group(word.group(1) != null ? 1 : 2))
                        .toArray(String[]::new))
                .toList();
        calls.forEach(args -> parser(args).parseArgs(args));
        return calls.size();
    }
}
