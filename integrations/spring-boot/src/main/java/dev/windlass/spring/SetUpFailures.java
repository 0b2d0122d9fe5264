package dev.windlass.spring;

import dev.windlass.error.InvalidInputException;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows a mistake in an annotation or a property as Boot shows its own. One in the application's calls keeps its stack. */
final class SetUpFailures extends AbstractFailureAnalyzer<InvalidInputException> {
    private static final Set<String> SET_UP = Set.of(
            "dev.windlass.spring.WindlassAutoConfiguration",
            "dev.windlass.spring.WorkPlan",
            "dev.windlass.spring.JdbcConfiguration",
            "dev.windlass.spring.DashboardConfiguration",
            "dev.windlass.spring.MissingDashboard",
            "dev.windlass.spring.MissingJdbc");

    @Override
    protected @Nullable FailureAnalysis analyze(Throwable failure, InvalidInputException cause) {
        return Stream.of(cause.getStackTrace()).anyMatch(frame -> SET_UP.contains(frame.getClassName()))
                ? new FailureAnalysis("Windlass: " + cause.getMessage(), null, cause)
                : null;
    }
}
