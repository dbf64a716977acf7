package dev.floe.probes.crash.cause;

import dev.floe.probes.crash.format.Crash;
import dev.floe.probes.crash.format.LiveProcess;
import dev.floe.probes.crash.text.Quote;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells the cause from its consequences, and both from noise. */
public final class Judgement {
    /** How far the reason for a general failure may stand below it. */
    private static final int REASON_LINES = 20;

    /** How far the prose of a harmless banner reaches. */
    private static final int BANNER_LINES = 12;

    private static final int MAX_EVIDENCE = 2;
    private static final int MAX_CONSEQUENCES = 3;
    private static final int MAX_HARMLESS = 8;

    private static final Pattern AT_SHUTDOWN = Pattern.compile("UCX .*(?:flush|disconnect|close|reset by)");
    private static final Set<Cause> NAME_THE_FAILED_RANK =
            Set.of(Cause.ABORTED, Cause.USER_ABORT, Cause.EXIT_WITHOUT_FINALIZE, Cause.MPI_ERROR);
    private static final Set<Cause> FALLOUT =
            Set.of(Cause.PEER_UNREACHABLE, Cause.KILLED, Cause.TERMINATED, Cause.USER_ABORT);

    private final Sightings sightings;
    private final List<Sighting> all;
    private final List<LiveProcess> waiters;

    public Judgement(Sightings sightings, List<Crash> crashes, List<LiveProcess> waiters) {
        this.sightings = sightings;
        // The other threads and ranks of a job that has crashed wait too.
        this.waiters = crashes.stream().allMatch(crash -> crash.stack() == null)
                        && waiters.stream().anyMatch(LiveProcess::isInCall)
                ? waiters
                : List.of();
        List<Sighting> found = new ArrayList<>(sightings.all().stream()
                .filter(sighting -> sightings.all().stream().noneMatch(other -> rewords(other, sighting)))
                .toList());
        found.addAll(StackEvidence.of(crashes, this.waiters, found));
        all = found;
    }

    /** Whether a more telling signature has matched the same message, such as an exception that names a lost peer. */
    private static boolean rewords(Sighting better, Sighting general) {
        if (general.cause() == better.cause() || !general.log().equals(better.log())) return false;

        if (better.weight() == Weight.HIDES) return covers(better, general);
        if (general.weight() == Weight.FINISHED) return better.line() == general.line();
        if (general.weight() == Weight.COMPLAINS)
            return (covers(better, general) && better.weight() != Weight.FINISHED)
                    || (better.weight() == Weight.NOISE
                            && general.likely()
                            && Math.abs(general.line() - better.line()) <= BANNER_LINES);
        if (better.weight() == Weight.NOISE)
            return general.weight() == Weight.WARNS && covers(better, general) && general.cause() != Cause.GPU_BUFFER;
        return general.cause() == Cause.PROGRAM_ERROR
                && covers(general, better)
                && (better.weight().isAtLeast(Weight.FOLLOWS)
                        || better.weight() == Weight.ECHOES
                        || better.cause().isOneOf(Cause.NETWORK_ERROR, Cause.GPU_ERROR, Cause.MPI_ERROR))
                && !better.cause().isEnding();
    }

    private static boolean covers(Sighting one, Sighting other) {
        return other.line() >= one.line() && other.line() <= one.lastLine();
    }

    public Outcome outcome() {
        Optional<Sighting> failure = failure();
        if (failure.isPresent() && !wasOutlived(failure.get())) return failed(explained(failure.get()), failure.get());
        Optional<Sighting> finished = having(Weight.FINISHED).reduce((_, later) -> later);
        return Stream.of(Weight.ECHOES, Weight.WARNS, Weight.COMPLAINS)
                .flatMap(this::having)
                .filter(error -> !wasSurvived(error, finished))
                .findFirst()
                .map(error -> failed(explained(error), error))
                .orElseGet(() -> passed(finished));
    }

    /** A shell's word that the job ended with status 0 outweighs errors that no launcher has acted on. */
    private boolean wasOutlived(Sighting failure) {
        if (having(Weight.ENDS).findAny().isPresent()) return false;
        return failure.weight() == Weight.ECHOES
                || having(Weight.FINISHED).anyMatch(end -> !end.likely() && end.isWithin(Integer.MAX_VALUE, failure));
    }

    /** The run must have gone on after the error, unless that is one of a library which shuts down after the results. */
    private boolean wasSurvived(Sighting error, Optional<Sighting> finished) {
        if (finished.isPresent()) {
            Sighting end = finished.get();
            if (!error.log().equals(end.log()) || error.line() < end.line()) return true;
            if (AT_SHUTDOWN.matcher(error.lines().getFirst().text()).find()) return true;
        }
        return error.likely() && sightings.endsInOutput(error.log());
    }

    /** The best of the messages that show a failure for certain. */
    private Optional<Sighting> failure() {
        return having(Weight.DECIDES)
                .findFirst()
                .or(this::firstFailure)
                .or(() -> having(Weight.FOLLOWS).findFirst())
                .or(() -> having(Weight.TRAILS).min(Comparator.comparingInt(Judgement::vagueness)))
                .or(() -> having(Weight.ECHOES).findFirst())
                .or(() -> having(Weight.ENDS).findFirst());
    }

    private static int vagueness(Sighting sighting) {
        return switch (sighting.cause()) {
            case TERMINATED -> 4;
            case KILLED -> 3;
            case ABORTED -> 2;
            // A traceback's heading is all that is left where its last line has named another cause.
            case MPI_ERROR, PROGRAM_ERROR -> 1;
            default -> 0;
        };
    }

    /** Lines have an order only within a log. Between logs, the more specific failure wins. */
    private Optional<Sighting> firstFailure() {
        Map<String, Sighting> firstByLog = new LinkedHashMap<>();
        for (Sighting sighting : all) {
            if (sighting.weight().isAtLeast(Weight.STOPS))
                firstByLog.merge(sighting.log(), sighting, (one, other) -> other.line() < one.line() ? other : one);
        }
        return firstByLog.values().stream()
                .map(first -> first.weight() == Weight.FAILS
                        ? having(Weight.PROVES)
                                .filter(reason -> reason.isWithin(REASON_LINES, first))
                                .findFirst()
                                .orElse(first)
                        : first)
                .min(Comparator.comparing(Sighting::weight));
    }

    private Sighting explained(Sighting failure) {
        if (failure.weight() == Weight.DECIDES) return failure;
        if (failure.cause() == Cause.KILLED || failure.cause() == Cause.TERMINATED) {
            // Launchers end the other ranks when one has exited with an error.
            Optional<Sighting> exit =
                    having(Weight.ENDS).filter(Judgement::namesExitStatus).findFirst();
            boolean lostPeer = having(Weight.ECHOES).findAny().isPresent();
            if (failure.weight() == Weight.TRAILS && exit.isPresent() && !lostPeer) return explained(exit.get());
        }
        Optional<Sighting> reason = all.stream()
                .filter(other -> other.cause().explains(failure.cause()))
                .filter(other -> !other.cause().isEnding() || other.weight() == Weight.WARNS)
                .filter(other -> failure.weight() != Weight.PROVES || other.cause() != Cause.LOCKED_MEMORY_LIMIT)
                .min(Comparator.comparing(Sighting::weight));
        if (reason.isPresent()) return explained(reason.get());
        // A survivor's error says more of a process that was killed than of itself.
        boolean fromPeer = failure.weight() == Weight.ECHOES || failure.cause() == Cause.PEER_UNREACHABLE;
        return fromPeer ? firstKilled(failure).orElse(failure) : failure;
    }

    /** A SIGKILL that came before the launcher began to end the job. */
    private Optional<Sighting> firstKilled(Sighting failure) {
        boolean lost = having(Weight.ECHOES).findAny().isPresent();
        return all.stream()
                .filter(other -> other.cause() == Cause.KILLED)
                .filter(killed -> lost || failure.isWithin(Integer.MAX_VALUE, killed))
                .findFirst();
    }

    private static boolean namesExitStatus(Sighting end) {
        return end.lines()
                .getLast()
                .text()
                .matches("(?i).*exit(?:ed with)?(?: exit)? (?:code|status):? (?!(?:9|15|137|143)\\b)\\d+.*");
    }

    /** @param failure what showed that the job failed, which the chosen message explains or is */
    private Outcome failed(Sighting chosen, Sighting failure) {
        Cause cause = chosen.cause();
        boolean onlyWarns = chosen.weight() == Weight.WARNS && failure.weight().isAtLeast(Weight.TRAILS);
        List<Sighting> agreeing = Stream.concat(
                        onlyWarns ? Stream.of(chosen, failure) : Stream.of(chosen),
                        all.stream().filter(other -> other.cause() == cause && !other.equals(chosen)))
                .toList();
        boolean likely = agreeing.stream()
                .filter(own -> own.cause() == cause)
                .allMatch(own -> own.likely() || own.weight() == Weight.COMPLAINS);
        String detail = chosen.detail().isEmpty() ? "" : ": " + chosen.detail().replaceFirst("[.:]$", "");
        String clause = (likely ? "probably " : "") + cause.meaning() + detail + ".";
        return new Outcome(
                cause,
                likely,
                Character.toUpperCase(clause.charAt(0)) + clause.substring(1),
                evidence(chosen, agreeing),
                place(chosen, agreeing),
                cause == Cause.UNKNOWN ? firstError().orElse(chosen).advice() : chosen.advice(),
                consequences(chosen),
                harmless(having(Weight.NOISE).filter(noise -> agreeing.stream().noneMatch(own -> covers(noise, own)))),
                cause == Cause.HANG ? waiters : List.of());
    }

    private List<Quote> evidence(Sighting chosen, List<Sighting> agreeing) {
        List<Quote> lines = new ArrayList<>();
        List<Sighting> shown = agreeing;
        if (chosen.cause() == Cause.UNKNOWN) {
            Optional<Sighting> firstError = firstError();
            Optional<Sighting> end = having(Weight.ENDS).max(Comparator.comparing(Judgement::namesExitStatus));
            shown = Stream.concat(firstError.stream(), end.stream()).toList();
            if (firstError.isEmpty()) lines.addAll(chosen.leadIn());
        } else {
            lines.addAll(chosen.leadIn());
        }
        distinct(shown.stream()).limit(MAX_EVIDENCE).forEach(sighting -> lines.addAll(sighting.lines()));
        return lines.stream()
                .distinct()
                .sorted(Comparator.comparing((Quote quote) -> !quote.log().equals(chosen.log()))
                        .thenComparing(Quote::log)
                        .thenComparingLong(Quote::line))
                .toList();
    }

    /** A line that calls itself an error comes before one that only sounds like it. */
    private Optional<Sighting> firstError() {
        return having(Weight.COMPLAINS).min(Comparator.comparing(Sighting::likely));
    }

    /** Only a failure of the job's own is placed by the launcher's notice, which else names a survivor. */
    private Place place(Sighting chosen, List<Sighting> agreeing) {
        if (chosen.cause() == Cause.TIME_LIMIT || chosen.cause() == Cause.CANCELLED) return Place.NOWHERE;
        Stream<Sighting> notices = chosen.weight() == Weight.DECIDES
                ? Stream.empty()
                : all.stream()
                        .filter(other -> other.log().equals(chosen.log()))
                        .filter(other -> chosen.cause() == Cause.KILLED ? covers(other, chosen) : !namesVictim(other))
                        .filter(other -> other.weight() == Weight.ENDS || NAME_THE_FAILED_RANK.contains(other.cause()))
                        .sorted(Comparator.comparingLong(other -> Math.abs(other.line() - chosen.line())));
        return Stream.concat(agreeing.stream().filter(other -> other.log().equals(chosen.log())), notices)
                .map(Sighting::place)
                .reduce(Place.NOWHERE, Place::completedBy);
    }

    private boolean namesVictim(Sighting notice) {
        return all.stream()
                .anyMatch(other -> other.cause().isOneOf(Cause.KILLED, Cause.TERMINATED)
                        && other.log().equals(notice.log())
                        && other.line() >= notice.line()
                        && other.line() <= notice.lastLine() + (notice.lines().size() > 1 ? 1 : 0));
    }

    private List<Quote> consequences(Sighting chosen) {
        Set<Cause> seen = EnumSet.of(chosen.cause());
        return all.stream()
                .filter(other -> other.weight().isAtLeast(Weight.ECHOES) && !covers(chosen, other))
                .filter(other -> FALLOUT.contains(other.cause()))
                .filter(other -> seen.add(other.cause()))
                .limit(MAX_CONSEQUENCES)
                .map(other -> other.lines().getFirst())
                .toList();
    }

    private Outcome passed(Optional<Sighting> finished) {
        List<Outcome.Harmless> harmless = harmless(Stream.concat(
                having(Weight.NOISE),
                all.stream().filter(other -> other.weight().isAtLeast(Weight.COMPLAINS))));
        String summary = harmless.isEmpty()
                ? "Nothing shows that the job failed."
                : finished.isPresent()
                        ? "The run finished, and its alarming lines are harmless."
                        : "Nothing shows that the job failed, and its alarming lines are harmless.";
        return new Outcome(
                Cause.NONE,
                false,
                summary,
                harmless.isEmpty() ? List.of() : finished.map(Sighting::lines).orElse(List.of()),
                Place.NOWHERE,
                Cause.NONE.advice(),
                List.of(),
                harmless,
                List.of());
    }

    private static List<Outcome.Harmless> harmless(Stream<Sighting> messages) {
        Set<String> seen = new HashSet<>();
        return messages.filter(message -> seen.add(message.advice()))
                .limit(MAX_HARMLESS)
                .map(message -> new Outcome.Harmless(
                        message.lines().getFirst(),
                        message.weight() == Weight.NOISE
                                ? message.advice()
                                : "Such an error can end a job, but this run got past it or had its results already."))
                .toList();
    }

    /** Leaves out what other ranks repeat, or other signatures say of the same line. */
    private static Stream<Sighting> distinct(Stream<Sighting> some) {
        Set<String> seen = new HashSet<>();
        return some.filter(
                sighting -> seen.add(sighting.lines().getFirst().text().replaceAll("\\w*\\d\\w*", "")));
    }

    private Stream<Sighting> having(Weight weight) {
        return all.stream().filter(sighting -> sighting.weight() == weight);
    }
}
