package dev.floe.probes.simulation;

import dev.floe.engine.spi.Device;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.Peer;
import dev.floe.engine.spi.Transport;
import dev.floe.engine.spi.TransportContext;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.worker.WorkerCore;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One rank's transport: its ends of the wires. */
final class Port implements TransportProvider {
    private final Simulation run;
    private final int rank;
    private final Set<Integer> known = new HashSet<>();
    private final Set<Integer> reported = new HashSet<>();
    private TransportContext context;

    Port(Simulation run, int rank) {
        this.run = run;
        this.rank = rank;
    }

    WorkerCore core() {
        return (WorkerCore) context;
    }

    @Override
    public String name() {
        return "simulated";
    }

    @Override
    public int priority() {
        return 100;
    }

    @Override
    public Transport open(TransportContext opener) {
        context = opener;
        return new Ends();
    }

    private int serve(int peer) {
        Wire wire = run.wire(peer, rank);
        int work = wire.deliver(() -> {
            known.add(peer);
            return context.peer(peer);
        });
        boolean silent = wire.isEmpty() && run.isGone(rank, peer);
        if (silent && known.contains(peer) && (run.calm || run.dice.percent(20)) && reported.add(peer)) {
            run.note(rank, peer, -1);
            Peer lost = context.peer(peer);
            if (lost != null && run.bug != Bug.HIDES_A_DEATH) lost.lost("the simulation says so");
        }
        return work;
    }

    private final class Ends implements Transport {
        @Override
        public byte[] address() {
            return new byte[0];
        }

        @Override
        public Link connect(Peer peer, byte[] address) {
            known.add((int) peer.id());
            return run.wire(rank, (int) peer.id()).connect();
        }

        @Override
        public int progress() {
            if (run.node(rank).phase != Node.Phase.RUNNING) {
                run.observe(rank);
                return 0;
            }
            int work = 0;
            int first = run.dice.below(run.size);
            for (int i = 0; i < run.size; i++) work += serve((first + i) % run.size);
            return work;
        }

        @Override
        public boolean arm() {
            return false;
        }

        @Override
        public void forget(Peer peer) {}

        @Override
        public List<Device> devices() {
            return List.of();
        }

        @Override
        public void close() {}
    }
}
