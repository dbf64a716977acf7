package dev.floe.probes.crash.cause;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The process that a message is from or about, as far as the message says. */
public record Place(@Nullable Integer rank, @Nullable String host) {
    static final Place NOWHERE = new Place(null, null);

    private static final String NAME = "([A-Za-z0-9](?:[\\w.-]{0,80}\\w)?)";
    private static final Pattern RANK = Pattern.compile(
            String.join(
                    "|",
                    "(?<!with |and |dest |from |to )(?:\\b[Rr]ank|RANK|mpi_rank_|\\btasks?|- process|on proc)[\\s:]?\\s?(\\d{1,9})\\b(?! in comm(?:unicator MPI COMM| [1-9]))",
                    "\\[(\\d{1,9})]PETSC",
                    "\\[cli_(\\d{1,9})]",
                    "Abort\\(-?\\d+\\) on node (\\d{1,9})",
                    "(?:Process name: |by process |]\\s?(?=\\[\\[\\d+,[1-9]))\\s*\\[(?:\\[\\d+,[1-9]\\d*]|\\d+|[\\w.-]+@[1-9]\\d*),(\\d{1,9})]"));
    private static final Pattern HOST = Pattern.compile(String.join(
            "|",
            "\\[" + NAME + ":(?:\\d++ ?[:\\]]|mpi)(?<!proxy:\\d{1,9}:)",
            "\\[proxy[:\\d]*@" + NAME + "]",
            "(?:PID \\d+\\s+on\\s+node|RUNNING AT|Local host:|Node:|Host:|failure on|failed on node|pid \\d+ on)\\s+"
                    + NAME,
            "srun: error: " + NAME + ": task",
            "\\[" + NAME + "] - Abort",
            "^" + NAME + ":(?: rank \\d+ (?:died|exited)|\\d+:\\d+ \\[\\d)"));

    /** @param label the rank that a launcher put before the line, or a negative number */
    static Place of(String message, int label) {
        String rank = first(RANK, message);
        return new Place(
                label >= 0 && !message.contains("srun:")
                        ? Integer.valueOf(label)
                        : rank == null ? null : Integer.valueOf(rank),
                first(HOST, message));
    }

    private static @Nullable String first(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.find()) return null;
        int group = 1;
        while (matcher.group(group) == null) group++;
        return matcher.group(group);
    }

    /** Adds what another message knows, unless that is about another process. */
    Place completedBy(Place other) {
        if (differ(rank, other.rank) || differ(shortHost(), other.shortHost())) return this;
        return new Place(rank == null ? other.rank : rank, host == null ? other.host : host);
    }

    private @Nullable String shortHost() {
        return host == null ? null : host.replaceFirst("(?<=[A-Za-z].{0,80})\\..*", "");
    }

    private static boolean differ(@Nullable Object one, @Nullable Object other) {
        return one != null && other != null && !one.equals(other);
    }
}
