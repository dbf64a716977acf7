package dev.floe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.GeneratedPage;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;

class ManualTest {
    @Test
    void theCommandReferenceSaysWhatTheCodeDeclares() throws IOException {
        StringBuilder page = new StringBuilder("""
                # All commands

                A command exits with 0 when all is well, 1 when it found a problem, and 2 for wrong usage or unreadable
                input. Results go to standard output, and everything else to standard error.

                This page is generated from the commands' help, by `ManualTest` with `FLOE_UPDATE_DOCS=1`.
                """);
        for (CommandLine command : Commands.all().getSubcommands().values()) {
            page.append("\n## floe ").append(command.getCommandName()).append("\n\n```text\n");
            page.append(command.getUsageMessage(Ansi.OFF).replaceAll("(?m) +$", ""))
                    .append("```\n");
        }
        GeneratedPage.assertCurrent("commands.md", page.toString());
    }

    @Test
    void theVersionHasTheUsualFlag() {
        assertThat(Cli.call("--version")).isEqualTo(Cli.call("info", "-v"));
    }
}
