package dev.floe.probes.crash.cause;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.probes.crash.Binaries;
import dev.floe.probes.crash.Triage;
import dev.floe.testing.GeneratedPage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SignaturesTest {
    @Test
    void everyExampleMatchesItsPatternAndGivesItsCause() throws IOException {
        List<String> wrong = new ArrayList<>();
        for (Signature signature : Signatures.ALL) {
            Triage triage = new Triage(new Binaries(null, null, List.of()));
            triage.read("example", new ByteArrayInputStream(signature.example().getBytes(StandardCharsets.UTF_8)));
            Outcome outcome = triage.findings(false).outcome();
            boolean right = signature.cause() == null
                    ? outcome.failed() && outcome.cause() != Cause.UNKNOWN
                    : outcome.cause() == signature.cause();
            if (!signature.pattern().matcher(signature.example()).find())
                wrong.add("\nno match: " + signature.example());
            else if (!right) wrong.add("\n" + outcome.cause() + ": " + signature.example());
            else if (signature.weight() == Weight.NOISE && outcome.harmless().isEmpty())
                wrong.add("\nnot explained: " + signature.example());
        }
        assertThat(wrong).isEmpty();
    }

    @Test
    void theManualListsEveryCause() throws IOException {
        StringBuilder page = new StringBuilder("""
                # Causes of a failed job

                These are the values of `cause` in [`floe triage`](../triage.md). The last column lists whose messages name the
                cause. A signal names one too, whichever tool reports it.

                This page is generated from the code, by `SignaturesTest` with `FLOE_UPDATE_DOCS=1`.

                | `cause` | Meaning | What to do | Known from |
                |---|---|---|---|
                """);
        for (Cause cause : Cause.values()) {
            if (cause == Cause.NONE) continue;
            List<String> tools = Signatures.ALL.stream()
                    .filter(signature -> signature.cause() == cause)
                    .map(Signature::tool)
                    .distinct()
                    .sorted(String.CASE_INSENSITIVE_ORDER)
                    .toList();
            page.append("| `%s` | %s | %s | %s |\n"
                    .formatted(
                            cause.label(),
                            cause.meaning(),
                            cause.advice(),
                            tools.isEmpty() ? "signals" : String.join(", ", tools)));
        }
        page.append("\n## Harmless messages\n\n| From | Example | Explanation |\n|---|---|---|\n");
        for (Signature signature : Signatures.ALL) {
            if (signature.weight() != Weight.NOISE) continue;
            String example = signature.example().replace('\n', ' ').replace('`', '\'');
            page.append("| %s | `%s` | %s |\n".formatted(signature.tool(), example, signature.advice()));
        }
        GeneratedPage.assertCurrent("causes.md", page.toString());
    }
}
