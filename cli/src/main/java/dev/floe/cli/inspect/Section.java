package dev.floe.cli.inspect;

import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Table;
import dev.floe.engine.text.Text;
import dev.floe.probes.model.ProcessState;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One section of {@code floe inspect}.
 *
 * @param table the state file's table that it shows
 * @param inOverview which rows the overview of all sections shows
 * @param mergesRanks whether rows that several ranks share are shown once
 */
record Section<T>(
        String name,
        String table,
        Function<ProcessState, List<T>> rows,
        Function<ProcessState, Columns<T>> columns,
        Predicate<T> inOverview,
        boolean mergesRanks) {
    private static final int OVERVIEW_LINES = 20;

    Section(
            String name,
            String table,
            Function<ProcessState, List<T>> rows,
            Function<ProcessState, Columns<T>> columns) {
        this(name, table, rows, columns, _ -> true, false);
    }

    /** Keeps the rows whose name holds the text, in any case. Rows without a name go. */
    Section<T> named(String text) {
        String wanted = text.toLowerCase(Locale.ROOT);
        Function<ProcessState, List<T>> kept = process -> {
            Columns<T> its = columns.apply(process);
            return rows.apply(process).stream()
                    .filter(row -> its.json(row).get("name") instanceof String known
                            && known.toLowerCase(Locale.ROOT).contains(wanted))
                    .toList();
        };
        return new Section<>(name, table, kept, columns, _ -> true, mergesRanks);
    }

    List<Map<String, Object>> json(List<ProcessState> processes) {
        List<Map<String, Object>> objects = new ArrayList<>();
        for (ProcessState process : processes) {
            Columns<T> its = columns.apply(process);
            for (T row : rows.apply(process)) {
                Map<String, Object> object = new LinkedHashMap<>(Map.of("rank", process.rank()));
                object.putAll(its.json(row));
                objects.add(object);
            }
        }
        return objects;
    }

    /** Needs at least one process. */
    Table table(List<ProcessState> processes) {
        return table(processes, lines(processes, _ -> true));
    }

    /** Prints what the overview shows of it, if anything: at most {@link #OVERVIEW_LINES} and a count of the rest. */
    void printOverview(List<ProcessState> processes, String command, PrintWriter out) {
        List<Line> lines = lines(processes, inOverview);
        if (lines.isEmpty()) return;
        out.println("\n" + Style.ACCENT.of(name));
        table(processes, sample(lines)).print(out);
        if (lines.size() > OVERVIEW_LINES)
            out.println(Style.DIM.of(
                    "and " + (lines.size() - OVERVIEW_LINES) + " more ('" + command + " " + name + "' shows them)"));
    }

    /** Takes lines in turn from each rank and each kind, so that one long queue hides neither. Keeps their order. */
    private static List<Line> sample(List<Line> lines) {
        Map<List<Object>, Integer> counts = new HashMap<>();
        int[] ofKind = new int[lines.size()];
        int[] ofRank = new int[lines.size()];
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            ofKind[i] = counts.merge(List.of(line.ranks, line.cells.getFirst()), 1, Integer::sum);
            ofRank[i] = counts.merge(List.of(line.ranks, ofKind[i]), 1, Integer::sum);
        }
        return IntStream.range(0, lines.size())
                .boxed()
                .sorted(Comparator.comparingInt((Integer i) -> ofKind[i]).thenComparingInt(i -> ofRank[i]))
                .limit(OVERVIEW_LINES)
                .sorted()
                .map(lines::get)
                .toList();
    }

    private List<Line> lines(List<ProcessState> processes, Predicate<T> wanted) {
        List<Line> lines = new ArrayList<>();
        Map<List<String>, Line> byCells = new HashMap<>();
        for (ProcessState process : processes) {
            Columns<T> its = columns.apply(process);
            for (T row : rows.apply(process)) {
                if (!wanted.test(row)) continue;
                Line line = new Line(new ArrayList<>(), its.cells(row));
                Line same = mergesRanks ? byCells.putIfAbsent(line.cells, line) : null;
                if (same == null) lines.add(line);
                Objects.requireNonNullElse(same, line).ranks.add(process.rank());
            }
        }
        if (mergesRanks) lines.sort(Comparator.comparing(line -> line.cells.getFirst()));
        return lines;
    }

    private Table table(List<ProcessState> processes, List<Line> lines) {
        Table shown =
                new Table(prefixed(">RANK", columns.apply(processes.getFirst()).headings()));
        for (Line line : lines) shown.row((Object[]) prefixed(Text.ranges(line.ranks), line.cells));
        return shown;
    }

    private static String[] prefixed(String first, List<String> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).toArray(String[]::new);
    }

    private record Line(List<Integer> ranks, List<String> cells) {}
}
