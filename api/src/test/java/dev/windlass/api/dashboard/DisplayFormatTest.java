package dev.windlass.api.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.check.Finding;
import dev.windlass.check.Severity;
import dev.windlass.json.JsonText;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DisplayFormatTest {
    private static Finding createFinding(String id, Finding.Kind kind) {
        return new Finding(id, kind, Severity.CRITICAL, id, null, null, null, "Problem.", "Fix.");
    }

    @Test
    void manyFindingsOfOneKindDoNotHideAnotherKind() {
        List<Finding> findings = List.of(
                createFinding("first", Finding.Kind.DEAD_JOBS),
                createFinding("second", Finding.Kind.DEAD_JOBS),
                createFinding("third", Finding.Kind.HIGH_FAILURE_RATE));

        assertThat(DisplayFormat.putDistinctKindsFirst(findings))
                .map(Finding::id)
                .containsExactly("first", "third", "second");
    }

    @Test
    void indentingChangesOnlyTheBlanksBetweenTokens() {
        JsonText json = JsonText.parse("{\"a\\\\\":[ ],\"b\":[1.50,{\"c\":\"x\\\", {y\"}]}");
        assertThat(DisplayFormat.formatIndented(json, 1000)).isEqualTo("""
                {
                  "a\\\\": [],
                  "b": [
                    1.50,
                    {
                      "c": "x\\", {y"
                    }
                  ]
                }""");
    }

    @Test
    void escapedNonAsciiCharactersAreDecoded() {
        JsonText json = JsonText.parse("\"jos\\u00e9 \\uD83C\\uDF89 \\\\u00e9 \\u0022 \\uD83C\"");
        assertThat(DisplayFormat.formatPrefix(json, 100)).isEqualTo("\"josé 🎉 \\\\u00e9 \\u0022 \\uD83C\"");
    }

    @Test
    void aLargeValueIsCutEvenIfOnlyItsIndentsMakeItSo() {
        assertThat(DisplayFormat.formatIndented(JsonText.parse("[".repeat(200) + "]".repeat(200)), 1000))
                .hasSize(1001)
                .endsWith("…");
    }

    @Test
    void aTimeHasItsTwoLargestUnits() {
        assertThat(Stream.of(0.0, 0.25, 999.0, 1500.0, 61_500.0, 3_725_000.0, 90_100_000.0)
                        .map(DisplayFormat::formatElapsed))
                .containsExactly("0s", "0.3ms", "999ms", "1.5s", "1m 1s", "1h 2m", "1d 1h");
    }

    @Test
    void onlyDoneOutOfATotalIsAShare() {
        assertThat(DisplayFormat.parsePercent(JsonText.parse("{\"total\":8,\"done\":2}")))
                .contains(25L);
        assertThat(DisplayFormat.parsePercent(JsonText.parse("{\"done\":2,\"total\":0}")))
                .isEmpty();
        assertThat(DisplayFormat.parsePercent(JsonText.parse("\"half\""))).isEmpty();
    }
}
