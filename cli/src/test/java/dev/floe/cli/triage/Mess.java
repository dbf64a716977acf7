package dev.floe.cli.triage;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** What happens to a log on its way into a bug report. */
enum Mess {
    NONE(log -> log),
    CI_TIMESTAMPS(eachLine(line -> "2024-03-05T10:21:40.1180000Z " + line)),
    UNKNOWN_PREFIX(eachLine(line -> "build/step{a} " + line)),
    LINE_NUMBERS(log -> {
        AtomicInteger number = new AtomicInteger(96);
        return eachLine(line -> "%6d\t%s".formatted(number.incrementAndGet(), line))
                .apply(log);
    }),
    SRUN_LABEL(eachLine(line -> "12: " + line)),
    HYDRA_LABEL(eachLine(line -> "[3] " + line)),
    MPIRUN_LABEL(eachLine(line -> line.contains("<stderr>") ? line : "[1,7]<stderr>:" + line)),
    QUOTED(eachLine(line -> "> > " + line)),
    COLOURED(eachLine(line -> "\u001b[1;31m" + line.replace(" 0x", " \u001b[34m0x") + "\u001b[0m")),
    CRLF(log -> log.replace("\n", "\r\n")),
    BLANK_LINES(log -> log.replace("\n", "\n\n")),
    HTML(log -> log.replace("<", "&lt;").replace(">", "&gt;").replace("  ", " \u00a0")),
    JSON_STRING(log -> "{\"log\": \"" + log.replace("\n", "\\n") + "\"}"),
    WRAPPED_AT_COLUMN(eachLine(line -> line.replaceAll("(.{80})(?=.)", "$1\n"))),
    WRAPPED_AT_WORDS(eachLine(line -> line.replaceAll("\\G(?=.{73})(.{1,72}|\\S+) ", "$1\n"))),
    WRAPPED_AND_QUOTED(log -> QUOTED.apply(WRAPPED_AT_WORDS.apply(log))),
    CLIPPED(eachLine(line -> line.substring(0, Math.min(line.length(), 160)))),
    GLUED(log -> log.replaceAll("(.*)\n(.*\n)", "$1 $2")),
    PAGED(log -> log.replaceAll("((?:.*\n){5})", "$1---Type <return> to continue, or q <return> to quit---\n")),
    PROSE(log -> "Hi, since #12 was merged we get a segfault (signal 11) on 2 nodes:\n```\n" + log
            + "```\nAny idea? Thanks!\n"),
    AFTER_A_LONG_LINE(log -> ".".repeat(100_000) + " " + log);

    @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
    private final UnaryOperator<String> change;

    Mess(UnaryOperator<String> change) {
        this.change = change;
    }

    String apply(String log) {
        return change.apply(log);
    }

    private static UnaryOperator<String> eachLine(UnaryOperator<String> change) {
        return log -> log.lines().map(change).collect(Collectors.joining("\n", "", "\n"));
    }
}
