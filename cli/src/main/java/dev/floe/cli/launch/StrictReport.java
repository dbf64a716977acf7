package dev.floe.cli.launch;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.Json;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Text;
import dev.floe.probes.strict.Mistake;
import dev.floe.probes.strict.Rule;
import dev.floe.probes.strict.StrictCheck;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints what {@code --strict} has found, and writes it as JSON. Standard output is the job's. */
final class StrictReport {
    private static final String NOTHING_LOGGED =
            "No calls were logged, so nothing was checked. The command must start an MPI job that can be watched.";

    private record Printed(String job, Rule rule, Set<String> sites) {}

    private final @Nullable Path file;
    private final PrintWriter err;
    private final Set<Printed> printedEarly = new HashSet<>();

    StrictReport(@Nullable Path file, PrintWriter err) {
        this.file = file;
        this.err = err;
        // This finds a bad path before the job runs, and keeps an earlier run's file from passing for this one's.
        write(List.of(), List.of("The job has not been checked."));
    }

    /** While the job still runs. The file is written too, since whoever ends a hung job may kill Floe with it. */
    void reportSoFar(List<StrictCheck.Result> results) {
        for (StrictCheck.Result result : results) {
            List<Mistake> fresh = result.mistakes().stream()
                    .filter(mistake -> mistake.isError() && !printedEarly.contains(key(result, mistake)))
                    .toList();
            for (Mistake mistake : fresh) {
                printedEarly.add(key(result, mistake));
                print(mistake);
            }
        }
        err.flush();
        tryWrite(results, List.of("The job had not ended."));
    }

    private static Printed key(StrictCheck.Result result, Mistake mistake) {
        return new Printed(result.job().id(), mistake.rule(), Set.copyOf(mistake.sites()));
    }

    /** Gives the status to exit with. */
    int finish(List<StrictCheck.Result> results, int status) {
        List<String> gaps = new ArrayList<>(results.isEmpty() ? List.of(NOTHING_LOGGED) : List.of());
        gaps.forEach(this::say);
        for (StrictCheck.Result result : results) {
            result.mistakes().stream()
                    .filter(mistake -> !mistake.isError() || !printedEarly.contains(key(result, mistake)))
                    .forEach(this::print);
            if (!result.mistakes().isEmpty()) err.println();
            result.gaps().forEach(this::say);
            gaps.addAll(result.gaps());
            say(summary(result));
        }
        if (!tryWrite(results, gaps)) return FloeCommand.BAD_INPUT;
        return count(results, true) > 0 ? FloeCommand.PROBLEM_FOUND : status;
    }

    private boolean tryWrite(List<StrictCheck.Result> results, List<String> gaps) {
        try {
            write(results, gaps);
            return true;
        } catch (FloeException e) {
            say(String.valueOf(e.getMessage()));
            return false;
        }
    }

    private static long count(List<StrictCheck.Result> results, boolean errors) {
        return results.stream()
                .flatMap(result -> result.mistakes().stream())
                .filter(mistake -> mistake.isError() == errors)
                .count();
    }

    private static String summary(StrictCheck.Result result) {
        long errors = count(List.of(result), true);
        long warnings = count(List.of(result), false);
        String found = result.mistakes().isEmpty()
                ? "nothing wrong"
                : Text.count(errors, "error") + " and " + Text.count(warnings, "warning");
        return "--strict found " + found + " in " + Text.count(result.calls(), "call") + " of "
                + result.job().name() + " (" + Text.count(result.job().size(), "rank") + ")";
    }

    private void say(String text) {
        WatchLaunch.say(err, text);
    }

    private static String severity(Mistake mistake) {
        return mistake.isError() ? "error" : "warning";
    }

    private void print(Mistake mistake) {
        err.println();
        err.println(severity(mistake) + ": " + mistake.rule().label() + ": " + Text.printable(mistake.summary()));
        mistake.evidence().forEach(line -> err.println("  " + Text.printable(line)));
        if (mistake.times() > 1 || mistake.evidence().isEmpty())
            err.println("  " + Text.count(mistake.times(), "time") + ", in " + Text.ranks(mistake.ranks()));
        err.println("  Next: " + mistake.rule().advice());
    }

    private void write(List<StrictCheck.Result> results, List<String> gaps) {
        if (file == null) return;
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("errors", count(results, true));
        object.put("warnings", count(results, false));
        object.put("complete", gaps.isEmpty());
        object.put("gaps", gaps);
        object.put(
                "findings",
                results.stream()
                        .flatMap(result -> result.mistakes().stream().map(mistake -> json(result, mistake)))
                        .toList());
        StringWriter text = new StringWriter();
        Json.print(new PrintWriter(text), object);
        try {
            Files.writeString(file, text.toString());
        } catch (IOException e) {
            throw new FloeException(
                    "the findings cannot be written to " + file
                            + ". Give --findings a file in a folder that you can write",
                    e);
        }
    }

    private static Map<String, Object> json(StrictCheck.Result result, Mistake mistake) {
        Map<String, Object> object = new LinkedHashMap<>();
        object.put("job", result.job().name());
        object.put("rule", mistake.rule().label());
        object.put("severity", severity(mistake));
        object.put("ranks", mistake.ranks());
        object.put("sites", mistake.sites());
        object.put("times", mistake.times());
        object.put("summary", mistake.summary());
        object.put("evidence", mistake.evidence());
        object.put("advice", mistake.rule().advice());
        return object;
    }
}
