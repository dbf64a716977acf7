package dev.floe.probes.monitor;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One function that the monitor wraps. {@code calls.txt} describes the format and the kinds.
 *
 * @param name without {@code MPI_}
 * @param nested what calls from inside it are: {@code callbacks}, {@code file} or empty
 * @param hot whether it is to be inlined whole
 * @param large whether its counts are {@code MPI_Count}s
 */
record WrappedCall(
        String name,
        List<String> parameters,
        String kind,
        String nested,
        String code,
        String onSuccess,
        boolean large,
        boolean hot) {
    private static final Pattern HEADING = Pattern.compile("\\[(\\w+) ?(\\w*)]");
    private static final Pattern ENTRY = Pattern.compile("([\\w* ]+)\\(([\\w ]*)\\)(.*?)(?:=>(.*))?");

    /** Gives every call of the table, and its large-count twin, whether MPI has them or not. */
    static List<WrappedCall> parse(String table) {
        List<WrappedCall> calls = new ArrayList<>();
        String kind = "";
        String nested = "";
        for (String line : table.replaceAll("(?m)^#.*", "")
                .replaceAll("\n +", " ")
                .lines()
                .filter(text -> !text.isBlank())
                .toList()) {
            Matcher heading = HEADING.matcher(line);
            Matcher entry = ENTRY.matcher(line);
            if (heading.matches()) {
                kind = heading.group(1);
                nested = heading.group(2);
            } else if (entry.matches()) {
                String onSuccess = Objects.toString(entry.group(4), "").strip();
                for (String name : words(entry.group(1))) {
                    new WrappedCall(
                                    name.replace("*", ""),
                                    words(entry.group(2)),
                                    kind,
                                    nested,
                                    entry.group(3).strip(),
                                    onSuccess,
                                    false,
                                    name.endsWith("*"))
                            .addForms(calls);
                }
            } else {
                throw new IllegalArgumentException("not a call: " + line);
            }
        }
        return calls;
    }

    boolean isCollective() {
        return Stream.of("collective(", "gathering(", "closing(").anyMatch(code::contains)
                || (parameters.contains("comm") && parameters.contains("info") && name.contains("_init"));
    }

    private static List<String> words(String text) {
        return Pattern.compile(" ")
                .splitAsStream(text)
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private void addForms(List<WrappedCall> calls) {
        if (kind.equals("collective")) {
            List<String> withRequest =
                    Stream.concat(parameters.stream(), Stream.of("request")).toList();
            new WrappedCall(name, parameters, "blocking", nested, code, onSuccess, false, false).addForms(calls);
            new WrappedCall(
                            "I" + name.toLowerCase(Locale.ROOT),
                            withRequest,
                            "starting",
                            nested,
                            code,
                            onSuccess,
                            false,
                            false)
                    .addForms(calls);
            List<String> persistent = Stream.concat(parameters.stream(), Stream.of("info", "request"))
                    .toList();
            new WrappedCall(name + "_init", persistent, "plain", nested, "", "", false, false).addForms(calls);
        } else if (name.endsWith("_c")) {
            // This twin has other parameters than the call that it follows.
            calls.removeIf(call -> call.name.equals(name));
            calls.add(new WrappedCall(name, parameters, kind, nested, code, onSuccess, true, false));
        } else {
            calls.add(this);
            calls.add(new WrappedCall(name + "_c", parameters, kind, nested, code, onSuccess, true, false));
        }
    }
}
