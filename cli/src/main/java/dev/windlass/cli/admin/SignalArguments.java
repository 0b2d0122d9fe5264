package dev.windlass.cli.admin;

import dev.windlass.Windlass;
import dev.windlass.error.InvalidInputException;
import dev.windlass.job.Signal;
import dev.windlass.job.Signalled;
import dev.windlass.json.JsonText;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code jobs signal}. They are one list, because {@code --unique-key} replaces the first of them. */
final class SignalArguments {
    @Parameters(
            paramLabel = "[ID] NAME [VALUE]",
            arity = "1..3",
            hideParamSyntax = true,
            description = "The job, the signal's name, and any JSON value. Default: null.")
    List<String> arguments;

    @Option(names = "--idempotency-key", paramLabel = "KEY", description = "Makes the command safe to repeat.")
    @Nullable
    String idempotencyKey;

    Signalled sendSignal(Windlass windlass, UniqueKey unique) {
        int nameIndex = unique.key == null ? 1 : 0;
        int valueCount = arguments.size() - nameIndex - 1;
        if (valueCount < 0 || valueCount > 1) {
            throw new InvalidInputException("", "expected ID NAME [VALUE], or --unique-key KEY NAME [VALUE]");
        }
        JsonText value = valueCount == 0 ? JsonText.NULL : Flags.payload(arguments.getLast());
        String id = unique.or(nameIndex == 0 ? null : arguments.getFirst(), windlass);
        return windlass.jobs().signal(id, new Signal(arguments.get(nameIndex), value, idempotencyKey));
    }
}
