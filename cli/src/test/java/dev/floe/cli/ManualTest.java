package dev.floe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.GeneratedPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;

class ManualTest {
    private static final Path ROOT = Path.of("..");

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
    void theReadmesProgramIsTheExampleThatTheTestsRun() throws IOException {
        assertThat(Files.readString(ROOT.resolve("README.md")))
                .contains(Files.readString(ROOT.resolve("docs/examples/App.java")));
    }

    @Test
    void everyLinkLeadsToAFile() throws IOException {
        List<Path> pages = new ArrayList<>(List.of(ROOT.resolve("README.md")));
        try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
            files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
        }
        List<Path> targets = new ArrayList<>();
        for (Path page : pages) {
            Matcher link = Pattern.compile("]\\(([\\w./-]+)(#[\\w-]+)?\\)").matcher(Files.readString(page));
            while (link.find()) targets.add(page.resolveSibling(link.group(1)));
        }
        assertThat(targets).isNotEmpty().filteredOn(Files::notExists).isEmpty();
    }

    @Test
    void theVersionHasTheUsualFlag() {
        assertThat(Cli.call("--version")).isEqualTo(Cli.call("info", "-v"));
    }
}
