package dev.floe.engine.variable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.catalog.Catalog;
import dev.floe.testing.Child;
import dev.floe.testing.GeneratedPage;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VariableReferenceTest {
    @Test
    void theReferenceSaysWhatTheCodeDeclares() throws IOException {
        // Other tests declare variables of their own in this process.
        Child.Result generated = Child.run(Map.of(), Child.java(Generator.class));
        assertThat(generated.status()).as(generated.err()).isZero();
        GeneratedPage.assertCurrent("variables.md", generated.out());
    }

    static final class Generator {
        private static final String HEAD = """
                # All variables

                [Variables](../variables.md) explains the syntax and where to set them. *Live* marks those that
                `floe set` can change in a running job, and *Worker* those that
                [one worker](../api.md#workers-without-a-job) can have a value of its own for. Levels 1 to 3 are for users, 4 to 6
                for tuners, and 7 to 9 for the engine's developers.

                This page is generated from the declarations, by `VariableReferenceTest` with `FLOE_UPDATE_DOCS=1`.
                """;

        public static void main(String[] arguments) {
            Catalog.declareVariables();
            List<Variable<?>> variables = Registry.global().variables().stream()
                    .sorted(Comparator.comparing(Variable::name))
                    .toList();
            StringBuilder page = new StringBuilder(HEAD);
            String framework = "";
            for (Variable<?> variable : variables) {
                if (!variable.framework().equals(framework)) {
                    framework = variable.framework();
                    page.append("\n## " + framework
                            + "\n\n| Name | Default | Level | Live | Worker | Values | Meaning |\n");
                    page.append("|---|---|---|---|---|---|---|\n");
                }
                page.append(row(variable));
            }
            System.out.print(page);
        }

        private static String row(Variable<?> variable) {
            if (variable.help().isEmpty()) throw new AssertionError(variable + " has no help");
            String meaning = variable.help();
            if (!variable.synonyms().isEmpty()) meaning += " Also `" + String.join("`, `", variable.synonyms()) + "`.";
            return "| `%s` | %s | %d | %s | %s | %s | %s |\n"
                    .formatted(
                            variable.name(),
                            variable.defaultText().isEmpty() ? "empty" : "`" + variable.defaultText() + "`",
                            variable.level(),
                            variable.scope() == Scope.LOCAL ? "yes" : "no",
                            variable.isPerWorker() ? "yes" : "no",
                            variable.allowed().replaceAll(" \\(.*?\\)", ""),
                            meaning.replace("|", "\\|"));
        }
    }
}
