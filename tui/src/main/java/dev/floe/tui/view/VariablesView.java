package dev.floe.tui.view;

import dev.floe.engine.text.Text;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.Parameter;
import dev.floe.probes.model.NativeSettings;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.VariableState;
import dev.floe.tui.draw.Columns;
import dev.floe.tui.draw.Line;
import dev.floe.tui.draw.TextPane;
import dev.floe.tui.draw.TextStyle;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The job's variables, which can be edited, and those of the installed native libraries. */
final class VariablesView extends ListView<VariablesView.Row> {
    private static final int HIGHEST_LEVEL = 9;

    private final Map<Library, CompletableFuture<List<Parameter>>> libraries = new EnumMap<>(Library.class);
    private @Nullable Library library;
    private int level = HIGHEST_LEVEL;
    private boolean onlyChanged;

    /**
     * A variable of either kind.
     *
     * @param own present for Floe's
     */
    record Row(
            String name,
            String value,
            String origin,
            int level,
            String allowed,
            String help,
            Optional<VariableState> own) {
        static Row of(Parameter parameter) {
            String choices =
                    parameter.choices().stream().map(Parameter.Choice::name).collect(Collectors.joining(", "));
            return new Row(
                    parameter.name(),
                    parameter.value(),
                    parameter.source(),
                    parameter.level(),
                    choices.isEmpty() ? parameter.type() : choices,
                    parameter.help(),
                    Optional.empty());
        }

        static Row of(List<RankRow<VariableState>> inRanks) {
            VariableState first = inRanks.getFirst().item();
            return new Row(
                    first.name(),
                    merged(inRanks, VariableState::value),
                    merged(inRanks, VariableState::origin),
                    first.level(),
                    first.allowed(),
                    first.help(),
                    Optional.of(first));
        }

        /** The text that all ranks share, or each text with its ranks. */
        private static String merged(List<RankRow<VariableState>> inRanks, Function<VariableState, String> text) {
            Map<String, List<Integer>> ranks = new LinkedHashMap<>();
            inRanks.forEach(each -> ranks.computeIfAbsent(text.apply(each.item()), _ -> new ArrayList<>())
                    .add(each.rank()));
            return ranks.entrySet().stream()
                    .map(each -> each.getKey() + (ranks.size() == 1 ? "" : " (" + Text.ranks(each.getValue()) + ")"))
                    .collect(Collectors.joining("; "));
        }

        boolean isChanged() {
            return !origin.equals(NativeSettings.DEFAULT) && !origin.equals(NativeSettings.LAUNCHER);
        }

        boolean isWritable() {
            return own.filter(VariableState::isWritable).isPresent();
        }
    }

    VariablesView(Navigation place) {
        super(place, Row::name, _ -> -1);
    }

    @Override
    String title() {
        return (onlyChanged ? "Changed variables" : "Variables")
                + (library == null ? "" : " of " + library.title())
                + (level < HIGHEST_LEVEL ? " up to level " + level : "");
    }

    @Override
    void addColumns(Columns<Row> columns) {
        columns.line("VARIABLE", row -> Line.of(row.name(), row.isChanged() ? TextStyle.BOLD : TextStyle.PLAIN));
        columns.line(
                "VALUE",
                row -> Line.of(row.value(), row.isChanged() ? TextStyle.WARNING : TextStyle.ACCENT)
                        .fit(Math.min(32, row.value().length())));
        columns.id("LEVEL", Row::level, "-");
        if (library == null) columns.text("EDIT", row -> row.isWritable() ? "yes" : "", TextStyle.GOOD);
        columns.line("ORIGIN", row -> Line.of(row.origin(), row.isChanged() ? TextStyle.PLAIN : TextStyle.DIM));
        columns.text("MEANING", row -> Text.firstLine(row.help()), TextStyle.DIM)
                .from(hasLongNames() ? 180 : 120);
    }

    private boolean hasLongNames() {
        return library == null && place.processes().stream().anyMatch(ProcessState::isNative);
    }

    @Override
    List<Row> rows() {
        Stream<Row> all = library == null
                ? ownRows()
                : loading(library).exceptionally(_ -> List.of()).getNow(List.of()).stream()
                        .map(Row::of);
        return all.filter(row -> row.level() <= level && (row.isChanged() || !onlyChanged))
                .toList();
    }

    private Stream<Row> ownRows() {
        Map<String, List<RankRow<VariableState>>> byName = new TreeMap<>();
        for (RankRow<VariableState> each : RankRow.allOf(
                place, process -> place.poller.withVariables(process).variables())) {
            if (each.item().hidden() && each.item().source().equals("default")) continue;
            byName.computeIfAbsent(each.item().name(), _ -> new ArrayList<>()).add(each);
        }
        return byName.values().stream().map(Row::of);
    }

    private CompletableFuture<List<Parameter>> loading(Library wanted) {
        return libraries.computeIfAbsent(wanted, place::variablesOf);
    }

    @Override
    String nothing() {
        if (library != null && !loading(library).isDone()) return "Asking " + library.title() + "…";
        if (library != null && loading(library).isCompletedExceptionally()) {
            return String.valueOf(loading(library).exceptionNow().getMessage());
        }
        return onlyChanged ? "Every variable has its default." : "There is no variable at this level.";
    }

    @Override
    String name(Row row) {
        return row.name();
    }

    @Override
    void detail(Row row, TextPane pane) {
        pane.text(row.help(), TextStyle.PLAIN);
        pane.fact("value", row.value().isEmpty() ? "(empty)" : row.value());
        pane.fact("origin", row.origin());
        pane.fact("takes", row.allowed());
        row.own().ifPresent(variable -> {
            pane.fact("default", variable.defaultValue());
            pane.fact("shadows", String.join("\n", variable.shadowed()));
        });
    }

    @Override
    public boolean press(String key) {
        switch (key) {
            case "e" ->
                grid.selection()
                        .flatMap(Row::own)
                        .ifPresent(variable -> place.actions.edit(place.processes(), variable));
            case "l" -> level = level % HIGHEST_LEVEL + 3;
            case "c" -> onlyChanged = !onlyChanged;
            case "o" -> {
                List<Library> all = List.of(Library.values());
                int next = library == null ? 0 : all.indexOf(library) + 1;
                library = next < all.size() ? all.get(next) : null;
            }
            default -> {
                return super.press(key);
            }
        }
        return true;
    }

    @Override
    public List<String> hints() {
        List<String> browsing = List.of("/ search", "l level", "c changed", "o library");
        return library != null
                ? browsing
                : Stream.concat(Stream.of("e edit"), browsing.stream()).toList();
    }
}
