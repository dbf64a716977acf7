package dev.floe.cli.debug;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.cli.kit.Json;
import dev.floe.cli.kit.QueryCommand;
import dev.floe.cli.kit.Style;
import dev.floe.engine.text.Text;
import dev.floe.probes.debug.RankStacks;
import dev.floe.probes.debug.StackTree;
import dev.floe.probes.debug.Stacks;
import dev.floe.probes.model.Phase;
import dev.floe.probes.os.Grouping;
import dev.floe.probes.process.Target;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe stacks}. */
@Command(
        name = "stacks",
        description = "Show all ranks' stacks as one tree, with identical ones merged.",
        footer =
                "%nA UCX or MPI job, watched or not, is read with gdb." + "%nExits with 1 when no stack could be read.")
public final class StacksCommand extends QueryCommand {
    @Mixin
    TargetOptions targets = new TargetOptions();

    @Parameters(arity = "0..1", paramLabel = "TARGET", description = TargetOptions.HELP)
    @Nullable
    String name;

    @Option(
            names = {"-a", "--all"},
            description = "Also show the threads and frames of the JDK, the engine and MPI.")
    boolean all;

    @Option(names = "--native", description = "Look only among the UCX and MPI processes.")
    boolean onlyNative;

    record Result(List<RankStacks> ranks, List<StackTree> tree) {}

    @Override
    public Integer call() {
        List<RankStacks> ranks = collect();
        List<StackTree> trees = StackTree.merge(ranks, all);
        if (json) {
            Json.print(out(), new Result(ranks, trees));
        } else {
            trees.forEach(this::printThread);
            printNotes(ranks);
        }
        boolean noneRead = ranks.stream()
                .flatMap(rank -> rank.threads().stream())
                .allMatch(thread -> thread.frames().isEmpty());
        if (noneRead) say("no stack could be read.");
        else if (trees.isEmpty()) say("no thread runs your code; --all shows the others.");
        return noneRead ? PROBLEM_FOUND : FINE;
    }

    private List<RankStacks> collect() {
        try (Target target =
                onlyNative || targets.meansUnlistedJob(name) ? targets.openNative(name) : targets.open(name)) {
            if (target.isLocal()) return Stacks.collect(target.processes());
            target.readWithStacks().gaps().forEach(gap -> err().println("floe: " + Text.printable(gap.describe())));
            return target.processes().stream().map(Stacks::stored).toList();
        }
    }

    private void printThread(StackTree tree) {
        out().println(Style.BOLD.of("thread \"" + Text.printable(tree.thread()) + "\"") + ", "
                + Style.ACCENT.of(Text.ranks(tree.ranks())));
        print(tree, "  ");
        out().println();
    }

    private void print(StackTree tree, String indent) {
        for (String frame : tree.frames()) out().println(indent + Text.printable(frame));
        if (!tree.faulted().isEmpty()) out().println(indent + Style.BAD.of("^ fault in " + Text.ranks(tree.faulted())));
        for (int i = 0; i < tree.branches().size(); i++) {
            StackTree branch = tree.branches().get(i);
            boolean last = i == tree.branches().size() - 1;
            out().println(indent + (last ? "`- " : "|- ") + Style.ACCENT.of(Text.ranks(branch.ranks())));
            print(branch, indent + (last ? "     " : "|    "));
        }
    }

    private void printNotes(List<RankStacks> ranks) {
        Map<String, List<Integer>> byNote = Grouping.by(
                ranks.stream(),
                rank -> rank.phase() + (rank.note().isEmpty() ? "" : "; " + rank.note()),
                RankStacks::rank);
        byNote.remove(Phase.RUNNING.label());
        byNote.forEach((note, those) -> out().println(Text.ranks(those) + ": " + Style.WARNING.of(note)));
    }
}
