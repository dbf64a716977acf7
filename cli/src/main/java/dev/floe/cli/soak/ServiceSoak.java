package dev.floe.cli.soak;

import dev.floe.engine.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The service profile: one server outlives many clients, and must be the same at the end as after its warm-up.
 * Its latency is compared with that of a control, a server with few clients, since the load of the host changes too.
 */
final class ServiceSoak {
    static final int MIN_CLIENTS = 200;

    private static final int STAGES = 5;

    private static final int LATENCY_ROUNDS = 3;
    private static final int MAX_SLOWDOWN = 3;

    /** The time from a client's call to its first answer, as the least of a few medians. */
    record Latency(long nanos, long controlNanos) {
        boolean isSlow() {
            return nanos > MAX_SLOWDOWN * controlNanos;
        }

        @Override
        public String toString() {
            return Text.duration(nanos) + " (control " + Text.duration(controlNanos) + ")";
        }
    }

    /** The server after a fifth of the clients, after two fifths, and so on. */
    record Stage(long clients, Usage usage, Latency tcp, Latency shm) {
        boolean isWorseThan(Stage earlier) {
            return usage.exceeds(earlier.usage) || tcp.isSlow() || shm.isSlow();
        }

        @Override
        public String toString() {
            return usage + ", tcp " + tcp + ", shm " + shm;
        }
    }

    record Report(long seed, long clients, List<Stage> stages) {}

    private final Members group;
    private final long seed;
    // Those that send the clients by tcp and by shm, the control, and the server.
    private final List<Member> members;
    private long visits;

    ServiceSoak(Members group, long seed) {
        this.group = group;
        members = group.all;
        this.seed = seed;
    }

    Report run(long clients) throws Finding, IOException, InterruptedException {
        for (int i = 0; i < 4; i++) members.add(new Member(group, i, seed, ServiceMain.class));
        List<Stage> stages = new ArrayList<>();
        for (int stage = 1; stage <= STAGES; stage++) stages.add(runUntil(clients * stage / STAGES));
        if (stages.getLast().isWorseThan(stages.getFirst()))
            throw new Finding("the server went from " + stages.getFirst() + " to " + stages.getLast());
        group.finish();
        return new Report(seed, visits, stages);
    }

    private Stage runUntil(long clients) throws Finding, InterruptedException {
        Member server = members.getLast();
        int sample = Math.clamp((clients - visits) / 20, 2, 100);
        long beforeSamples = clients - 2L * LATENCY_ROUNDS * sample;
        for (int side = 0; visits < beforeSamples; side ^= 1)
            visitServer(members.get(side), Math.min(5L * sample, beforeSamples - visits));
        Latency tcp = measure(members.get(0), sample);
        Latency shm = measure(members.get(1), sample);
        Soak.await(
                "the server has lost a message, or got a wrong one",
                () -> server.ask(MemberCommand.TOTALS).equals(List.of(visits, 0L)));
        return new Stage(visits, server.usageAtRest(), tcp, shm);
    }

    private Latency measure(Member callers, int sample) throws Finding, InterruptedException {
        long nanos = Long.MAX_VALUE;
        long controlNanos = Long.MAX_VALUE;
        for (int round = 0; round < LATENCY_ROUNDS; round++) {
            controlNanos = Math.min(controlNanos, visit(callers, members.get(2), sample));
            nanos = Math.min(nanos, visitServer(callers, sample));
        }
        return new Latency(nanos, controlNanos);
    }

    private long visitServer(Member callers, long count) throws Finding, InterruptedException {
        long median = visit(callers, members.getLast(), count);
        visits += count;
        return median;
    }

    private long visit(Member callers, Member server, long count) throws Finding, InterruptedException {
        return callers.ask(MemberCommand.VISIT, server.port(), (seed << 32) + visits, count)
                .getFirst();
    }
}
