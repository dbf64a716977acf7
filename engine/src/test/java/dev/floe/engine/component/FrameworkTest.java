package dev.floe.engine.component;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.spi.Component;
import dev.floe.engine.spi.UnavailableException;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Settings;
import dev.floe.engine.variable.Variable;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FrameworkTest {
    record Part(String name, int priority) implements Component {}

    private final List<String> log = new ArrayList<>();

    private static Framework<Part> framework(String selection) {
        Registry registry = new Registry(Settings.NONE.withCommandLine("wire", selection));
        Framework<Part> framework =
                new Framework<>("wire", Variable.selection("wire", "").declareIn(registry));
        framework.register(new Part("slow", 10));
        framework.register(new Part("fast", 90));
        framework.register(new Part("medium", 50));
        return framework;
    }

    private AutoCloseable open(Part part) {
        log.add("+" + part.name());
        return () -> log.add("-" + part.name());
    }

    private static List<String> states(Framework<?> framework) {
        return framework.statuses().stream()
                .map(status -> (status.state().label() + " " + status.reason()).strip())
                .toList();
    }

    @Test
    void opensByPriorityClosesInReverseAndOpensAgain() {
        Framework<Part> framework = framework("slow,fast");
        for (int round = 0; round < 2; round++) {
            log.clear();
            assertThat(framework.open(this::open)).hasSize(2);
            framework.close();
            framework.close();
            assertThat(log).containsExactly("+fast", "+slow", "-slow", "-fast");
        }
        assertThat(states(framework))
                .containsExactly("closed", "excluded left out by wire=slow,fast [from command line]", "closed");
    }

    @Test
    void aRejectionKeepsItsReasonAndTheOthersOpen() {
        try (Framework<Part> framework = framework("")) {
            framework.open(part -> {
                if (part.name().equals("fast")) throw new UnavailableException("no device");
                return open(part);
            });
            assertThat(states(framework)).containsExactly("rejected no device", "open", "open");
        }
    }

    @Test
    void aHalfFailedOpenIsUnwound() {
        Framework<Part> framework = framework("");
        assertThatThrownBy(() -> framework.open(part -> {
                    if (part.name().equals("slow")) throw new IllegalStateException("broken");
                    return open(part);
                }))
                .hasMessage("broken");
        framework.close();
        assertThat(log).containsExactly("+fast", "+medium", "-medium", "-fast");
        assertThat(states(framework)).containsExactly("closed", "closed", "failed broken");
    }

    @Test
    void aFailingCloseDoesNotStopTheOthers() {
        Framework<Part> framework = framework("");
        framework.open(part -> part.name().equals("fast")
                ? open(part)
                : () -> {
                    throw new IllegalStateException(part.name());
                });
        assertThatThrownBy(framework::close)
                .hasMessage("slow")
                .hasSuppressedException(new IllegalStateException("medium"));
        assertThat(log).containsExactly("+fast", "-fast");
    }

    @Test
    void misspeltNamesAreErrorsButAnAbsentExclusionIsNot() {
        for (String selection : List.of("fsat", "^fsat")) {
            assertThatThrownBy(framework(selection)::select)
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContainingAll("'fsat'", "command line", "Did you mean fast?");
        }
        assertThat(framework("^infiniband,medium").select())
                .extracting(Part::name)
                .containsExactly("fast", "slow");
    }

    @Test
    void twoComponentsCannotShareAName() {
        assertThatThrownBy(() -> framework("").register(new Part("fast", 1))).hasMessageContaining("named fast");
    }
}
