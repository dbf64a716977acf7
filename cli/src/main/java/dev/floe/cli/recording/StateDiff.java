package dev.floe.cli.recording;

import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.JobState;
import dev.floe.probes.os.Grouping;
import dev.floe.recordings.snapshot.Change;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes between two states of a job, for a terminal: what somebody changed first, and what merely counts up last. */
record StateDiff(JobState before, JobState after, List<Change> changes) {
    private static final int MAX_SENTENCES = 5;

    void print(PrintWriter out) {
        out.println(Text.printable(headline()));
        if (changes.isEmpty()) return;
        List<List<Change>> variables = alike(in("variables"));
        if (variables.isEmpty()) out.println("No variable changed.");
        variables.stream()
                .limit(MAX_SENTENCES)
                .forEach(same -> out.println(Style.BOLD.of(Text.printable(sentence(same)))));
        Stream.of(
                        byRank(
                                "All variables that changed",
                                variables.size() > MAX_SENTENCES ? in("variables") : List.of()),
                        byRank("Processes, hosts and components", in("process", "host", "components")),
                        byRank("Errors", in("errors")),
                        byRank("Queues, pools, caches and memory", in("queues", "pools", "caches", "memory")),
                        byRank("Clients and servers", in("connections")),
                        summed(
                                "Traffic and counters, summed over the ranks in which they changed",
                                in("traffic", "counters")))
                .forEach(new ReportText(out, Integer.MAX_VALUE, "--json")::table);
    }

    private String headline() {
        long millis = after.processes().getFirst().reading().readAt()
                - before.processes().getFirst().reading().readAt();
        String jobs = before.id().equals(after.id())
                ? "Job " + before.name()
                : "From job " + before.name() + " to another, " + after.name();
        String when =
                millis == 0 ? "at the same time" : Text.millis(Math.abs(millis)) + (millis < 0 ? " earlier" : " later");
        return jobs + ", " + when + ": " + Text.count(changes.size(), "change");
    }

    private String sentence(List<Change> same) {
        Change change = same.getFirst();
        String origin = after.processes().stream()
                .filter(process -> process.rank() == change.rank())
                .flatMap(process -> process.variable(change.name()).stream())
                .map(variable -> variable.origin().isEmpty() ? "" : " (source: " + variable.origin() + ")")
                .findFirst()
                .orElse("");
        return change.name() + " changed from " + value(change.before()) + " to " + value(change.after()) + origin
                + " in " + Text.ranks(ranks(same)) + ".";
    }

    private static String value(@Nullable Object value) {
        return value == null ? "unset" : value.equals("") ? "empty" : value.toString();
    }

    private List<Change> in(String... sections) {
        return Stream.of(sections)
                .flatMap(section ->
                        changes.stream().filter(change -> change.section().equals(section)))
                .toList();
    }

    private static List<List<Change>> grouped(List<Change> changes, Function<Change, Object> key) {
        return List.copyOf(Grouping.by(changes.stream(), key).values());
    }

    /** Groups the changes that differ only in their rank. */
    private static List<List<Change>> alike(List<Change> changes) {
        return grouped(
                changes, change -> new Change(0, change.section(), change.name(), change.before(), change.after()));
    }

    private static List<Integer> ranks(List<Change> changes) {
        return changes.stream().map(Change::rank).toList();
    }

    private static Table byRank(String title, List<Change> changes) {
        return table(title, alike(changes), List::getFirst);
    }

    private static Table summed(String title, List<Change> counts) {
        return table(
                title,
                grouped(counts, change -> List.of(change.section(), change.name())),
                group -> new Change(
                        0,
                        group.getFirst().section(),
                        group.getFirst().name(),
                        sum(group, Change::before),
                        sum(group, Change::after)));
    }

    private static long sum(List<Change> counts, Function<Change, @Nullable Object> side) {
        return counts.stream()
                .mapToLong(change -> side.apply(change) instanceof Long count ? count : 0)
                .sum();
    }

    private static Table table(String title, List<List<Change>> groups, Function<List<Change>, Change> merge) {
        return Table.of(title, ">RANK,SECTION,NAME,>BEFORE,>AFTER,>CHANGE", groups, group -> {
            Change change = merge.apply(group);
            return List.of(
                    Text.ranges(ranks(group)),
                    change.section(),
                    change.name(),
                    Objects.toString(change.before(), "-"),
                    Objects.toString(change.after(), "-"),
                    change.before() instanceof Long first && change.after() instanceof Long second
                            ? String.format(Locale.ROOT, "%+d", second - first)
                            : "");
        });
    }
}
