package dev.floe.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.jline.reader.impl.DefaultParser;
import org.junit.jupiter.api.Test;

class GroupedHelpTest {
    @Test
    void everyCommandIsInOneGroupAndShowsAnExampleThatParses() {
        List<GroupedHelp.Entry> entries = GroupedHelp.entries();
        assertThat(entries)
                .extracting(GroupedHelp.Entry::command)
                .containsExactlyInAnyOrderElementsOf(
                        Commands.all().getSubcommands().keySet());

        for (GroupedHelp.Entry entry : entries) {
            assertThat(entry.examples()).as(entry.command()).isNotEmpty();
            assertThat(Cli.call(entry.command(), "--help").out()).contains(entry.examples());
            for (String example : entry.examples()) {
                String typed = example.replaceFirst("^.*?floe ", "").replaceFirst(" >.*", "");
                String[] words = new DefaultParser().parse(typed, 0).words().toArray(String[]::new);
                assertThat(Commands.toRun(words)
                                .parseArgs(words)
                                .subcommand()
                                .commandSpec()
                                .name())
                        .isEqualTo(entry.command());
            }
        }
    }

    @Test
    void theOverviewListsEachCommandUnderItsTask() {
        assertThat(Cli.call("--help").out())
                .containsSubsequence("Run a job:\n  watch ", "hangs:\n  why ", "crashed:\n  triage ")
                .doesNotContain("Other commands");
    }
}
