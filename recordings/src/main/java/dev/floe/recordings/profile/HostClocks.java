package dev.floe.recordings.profile;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Aligns the clocks of hosts, which are numbered from 0. Nothing arrives before it was sent, so the quickest messages
 * in each direction bound the offset between two clocks, and bounds from all parts of the run give their drift. Each
 * host is tied to the lowest one it can reach, through the pairs whose bounds are narrowest.
 */
final class HostClocks {
    private static final int LINKS_PER_HOST = 8;
    private static final int WINDOWS = 32;
    private static final long AGREEMENT_NANOS = 1_000_000;
    /** Beyond what NTP corrects. */
    private static final double MAX_DRIFT = 1e-3;

    private final List<Map<Integer, Arrivals>> links = new ArrayList<>();
    private final Tie[] ties;
    private final long[] origins;
    private final long runNanos;

    /** A clock reads {@code offset + drift * time} more than that of {@code reference}, give or take {@code doubt}. */
    record Tie(int host, int reference, long offset, double drift, long doubt) {
        long offsetAt(long time) {
            return offset + Math.round(drift * (double) time);
        }
    }

    /** The least of arrival minus departure in each part of the run, from one host to another. */
    private static final class Arrivals {
        private final long[] times = new long[WINDOWS];
        private final long[] least = new long[WINDOWS];

        Arrivals() {
            Arrays.fill(least, Long.MAX_VALUE);
        }

        /** The bound on the offset at time 0, if the receiver's clock gains this much. */
        double bound(double drift) {
            double bound = Double.POSITIVE_INFINITY;
            for (int i = 0; i < WINDOWS; i++) {
                if (least[i] != Long.MAX_VALUE) bound = Math.min(bound, (double) least[i] - drift * (double) times[i]);
            }
            return bound;
        }
    }

    /** Each host's times count from an origin of its own, which is given by its wall clock, up to about {@code runNanos}. */
    HostClocks(long[] origins, long runNanos) {
        this.origins = origins;
        this.runNanos = runNanos;
        ties = new Tie[origins.length];
        for (int host = 0; host < origins.length; host++) {
            links.add(new HashMap<>());
            ties[host] = new Tie(host, host, 0, 0, 0);
        }
    }

    /** Takes something that ended on one host because of what began on another, each by its own clock. */
    void add(int from, long sent, int to, long arrived) {
        Arrivals arrivals = from == to ? null : link(from, to);
        if (arrivals == null) return;
        int window = Math.clamp(arrived / (runNanos / WINDOWS + 1), 0, WINDOWS - 1);
        if (arrived - sent >= arrivals.least[window]) return;
        arrivals.least[window] = arrived - sent;
        arrivals.times[window] = arrived;
    }

    private @Nullable Arrivals link(int from, int to) {
        Arrivals known = links.get(from).get(to);
        if (known != null) return known;
        if (Math.min(links.get(from).size(), links.get(to).size()) >= LINKS_PER_HOST) return null;
        links.get(from).put(to, new Arrivals());
        links.get(to).put(from, new Arrivals());
        return links.get(from).get(to);
    }

    void solve() {
        boolean[] tied = new boolean[ties.length];
        PriorityQueue<Tie> open = new PriorityQueue<>(Comparator.comparingLong(Tie::doubt));
        for (int reference = 0; reference < ties.length; reference++) {
            open.add(ties[reference]);
            while (!open.isEmpty()) {
                Tie known = open.remove();
                if (tied[known.host]) continue;
                tied[known.host] = true;
                ties[known.host] = known;
                links.get(known.host).forEach((other, there) -> {
                    Arrivals back = links.get(other).get(known.host);
                    if (!tied[other] && back != null)
                        step(known, other, there, back).ifPresent(open::add);
                });
            }
        }
    }

    private Optional<Tie> step(Tie known, int other, Arrivals there, Arrivals back) {
        double drift = width(there, back, 0) >= 0 ? 0 : likeliestDrift(there, back);
        double most = there.bound(drift);
        double least = -back.bound(-drift);
        double offset = (least + most) / 2;
        // Bounds that still cross show a clock that was stepped or changed its rate.
        double doubt = least <= most ? (most - least) / 2 : least - most;
        // A host that is always late leaves one bound wide. Then the other will do, if the wall clocks confirm it.
        double byWall = (double) (origins[known.host] - origins[other]);
        double nearer = Math.abs(most - byWall) < Math.abs(least - byWall) ? most : least;
        if (least <= most && Math.abs(nearer - byWall) < Math.min(doubt, AGREEMENT_NANOS)) {
            offset = nearer;
            doubt = Math.abs(nearer - byWall);
        }
        if (!Double.isFinite(doubt)) return Optional.empty();
        return Optional.of(new Tie(
                other,
                known.reference,
                known.offset + Math.round(offset),
                known.drift + drift,
                known.doubt + Math.round(doubt)));
    }

    private static double width(Arrivals there, Arrivals back, double drift) {
        return there.bound(drift) + back.bound(-drift);
    }

    // The width is concave in the drift. Of drifts that leave as much room, the smallest is taken.
    private double likeliestDrift(Arrivals there, Arrivals back) {
        double penalty = (double) runNanos / 8;
        double low = -MAX_DRIFT;
        double high = MAX_DRIFT;
        while ((high - low) * (double) runNanos > 1 && high - low > 1e-15) {
            double left = low + (high - low) / 3;
            double right = high - (high - low) / 3;
            if (width(there, back, left) - penalty * Math.abs(left)
                    < width(there, back, right) - penalty * Math.abs(right)) low = left;
            else high = right;
        }
        return (low + high) / 2;
    }

    Tie tie(int host) {
        return ties[host];
    }

    /** How far a difference between times on two hosts may be wrong; -1 if they cannot be compared at all. */
    long doubt(int one, int other) {
        if (one == other) return 0;
        return ties[one].reference == ties[other].reference ? ties[one].doubt + ties[other].doubt : -1;
    }
}
