package dev.floe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Child;
import java.io.File;
import java.util.List;
import org.junit.jupiter.api.Test;

class MainTest {
    @Test
    void helpIsShownAndAFullDiskIsNoSuccess() {
        ProcessBuilder help = new ProcessBuilder(Child.java(Main.class, "help", "ps"));
        try (Child shown = Child.start(help);
                Child lost = Child.start(help.redirectOutput(new File("/dev/full")))) {
            assertThat(shown.finish()).isEqualTo(Cli.call("ps", "--help"));
            assertThat(lost.finish().status()).isEqualTo(2);
            assertThat(lost.err()).contains("could not write");
        }
    }

    @Test
    void aCommandThatActsRefusesOtherHosts() {
        for (String command : List.of("kill", "resume", "attach", "clean", "record -o none", "set name value")) {
            Child.Result result = Cli.call((command + " --hosts localhost").split(" "));
            assertThat(result.err()).as(command).contains("only on this host");
            assertThat(result.status()).isEqualTo(2);
        }
    }
}
