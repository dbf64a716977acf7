package dev.floe.probes.settings;

import dev.floe.testing.GeneratedPage;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class CheckReferenceTest {
    private final StringBuilder page = new StringBuilder("""
            # What floe check finds

            [Checking settings](../native.md#checking-settings) describes the command. Names are given as the environment has
            them, and some are regular expressions.

            This page is generated from the rules, by `CheckReferenceTest` with `FLOE_UPDATE_DOCS=1`.
            """);

    @Test
    void theReferenceSaysWhatTheRulesDeclare() throws IOException {
        table(
                "Kinds of finding",
                "`kind`|Severity|Meaning",
                List.of(Check.values()),
                check -> List.of(code(check.label()), check.usualSeverity, check.meaning));
        table(
                "Settings that exclude each other",
                "Setting|Other setting|With both",
                Conflicts.PAIRS,
                pair -> List.of(code(pair.first()), code(pair.second()), pair.outcome()));
        table(
                "Settings that need a switch",
                "Setting|Has no effect without",
                Switches.ROWS,
                row -> List.of(code(row.dependents().pattern()), code(row.variable() + "=" + row.on())));
        table(
                "UCX transports that need another",
                "Transport|Needs one of|Purpose",
                TransportChoices.NEEDS,
                need -> List.of(code(need.transport()), code(need.oneOf()), need.reason()));
        table(
                "Dropped variables",
                "Variable|Ignored since|Severity|Successor|Option of mpirun",
                DroppedNames.VARIABLES,
                row -> List.of(
                        code(row.name().pattern()),
                        row.since(),
                        row.isVital() ? "error" : "warning",
                        code(row.successor()),
                        code(row.option())));
        table(
                "Variables that mpirun 5 takes only from its command line",
                "Variable|Seen ignored in|Successor",
                DroppedNames.NOT_PASSED_ON,
                row -> List.of(code(row.name().pattern()), row.since(), code(row.successor())));
        table(
                "Dropped components of Open MPI",
                "Component|Gone in|Back in|Advice",
                DroppedNames.COMPONENTS,
                row -> List.of(code(row.framework() + "=" + row.name()), row.since(), row.until(), row.advice()));
        table(
                "Variables that name a module or a mode",
                "Variable|Values",
                NamedValues.ROWS,
                row -> List.of(code(row.variable()), code(row.values())));
        GeneratedPage.assertCurrent("checks.md", page.toString());
    }

    private <T> void table(String title, String columns, List<T> rows, Function<T, List<String>> cells) {
        page.append("\n## ")
                .append(title)
                .append("\n\n| ")
                .append(columns.replace("|", " | "))
                .append(" |\n");
        page.append("|---".repeat(columns.split("\\|", -1).length)).append("|\n");
        rows.forEach(row ->
                page.append("| ").append(String.join(" | ", cells.apply(row))).append(" |\n"));
    }

    private static String code(String text) {
        return text.isEmpty() ? "" : "`" + text.replace("|", "\\|") + "`";
    }
}
