package dev.floe.cli.soak;

import dev.floe.engine.os.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The service profile: one server outlives many clients, and must be the same at the end as after its warm-up. */
final class ServiceSoak {
    static final int MIN_CLIENTS = 200;

    private static final int STAGES = 5;
    private static final int MAX_BATCH = 500;
    // The least median of a stage is compared, which a busy host disturbs less than any other figure.
    private static final int MAX_SLOWDOWN = 3;

    /**
     * The server after a fifth of the clients, after two fifths, and so on.
     *
     * @param tcpNanos from a call to its first answer, as the least median of a batch of clients
     */
    record Stage(long clients, Usage usage, long tcpNanos, long shmNanos) {
        boolean isWorseThan(Stage earlier) {
            return usage.exceeds(earlier.usage)
                    || tcpNanos > MAX_SLOWDOWN * earlier.tcpNanos
                    || shmNanos > MAX_SLOWDOWN * earlier.shmNanos;
        }

        @Override
        public String toString() {
            return usage + ", first answer in " + Text.duration(tcpNanos) + " by tcp and " + Text.duration(shmNanos)
                    + " by shm";
        }
    }

    record Report(long seed, long clients, List<Stage> stages) {}

    private final Member.Setting setting;
    private final long seed;
    // The first has only TCP. The last is the server.
    private final List<Member> members = new CopyOnWriteArrayList<>();
    private long visits;

    ServiceSoak(Member.Setting setting, long seed) {
        this.setting = setting;
        this.seed = seed;
    }

    Report run(long clients) throws Finding, IOException, InterruptedException {
        for (int i = 0; i < 3; i++) members.add(new Member(setting, i, seed, ServiceMain.class));
        List<Stage> stages = new ArrayList<>();
        for (int stage = 1; stage <= STAGES; stage++) stages.add(runUntil(clients * stage / STAGES));
        if (stages.getLast().isWorseThan(stages.getFirst()))
            throw new Finding("the server went from " + stages.getFirst() + " to " + stages.getLast());
        for (Member member : members) member.finish();
        setting.requireNothingLeft();
        return new Report(seed, visits, stages);
    }

    private Stage runUntil(long clients) throws Finding, InterruptedException {
        Member server = members.getLast();
        long[] latencies = {Long.MAX_VALUE, Long.MAX_VALUE};
        long batch = Math.min(MAX_BATCH, Math.ceilDiv(clients - visits, 2));
        for (int side = 0; visits < clients; side ^= 1) {
            long count = Math.min(batch, clients - visits);
            long median = members.get(side)
                    .ask(Order.VISIT, server.port(), (seed << 32) + visits, count)
                    .getFirst();
            latencies[side] = Math.min(latencies[side], median);
            visits += count;
        }
        Soak.await(
                "the server has lost a message, or got a wrong one",
                () -> server.ask(Order.TOTALS).equals(List.of(visits, 0L)));
        return new Stage(visits, Soak.usageAtRest(List.of(server)).getFirst(), latencies[0], latencies[1]);
    }

    /** Kills the members that still run. Safe on any thread. */
    void close() {
        members.forEach(Member::close);
    }
}
