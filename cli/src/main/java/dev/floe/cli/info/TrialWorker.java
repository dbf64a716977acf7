package dev.floe.cli.info;

import dev.floe.engine.api.Endpoint;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.api.Region;
import dev.floe.engine.api.RemoteRegion;
import dev.floe.engine.api.Request;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.state.StateFile;
import dev.floe.engine.state.StateReader;
import dev.floe.engine.transport.WorkerAddress;
import dev.floe.engine.worker.LocalWorker;
import dev.floe.probes.model.EndpointState;
import dev.floe.probes.model.Phase;
import dev.floe.probes.model.ProcessState;
import dev.floe.probes.model.Reading;
import dev.floe.probes.model.WorkerState;
import java.io.File;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A real worker, opened to be described, and if need be a second one in this process as its peer. */
final class TrialWorker implements AutoCloseable {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(30);

    /** Where the peer is, in {@code ucx_info}'s words. */
    enum Placement {
        SELF,
        INTRA,
        INTER
    }

    final LocalWorker worker;
    final long openNanos;
    final int descriptors;
    private final LocalWorker peer;
    private final CloseStack opened = new CloseStack();

    TrialWorker(Placement placement) {
        boolean alone = placement == Placement.SELF;
        try {
            // The peer is thread-safe, and so drives itself.
            LocalWorker other = alone
                    ? null
                    : opened.push(
                            new LocalWorker(new LocalWorker.Place(false, 1, 2, true), true, Catalog.transports()));
            int descriptorsBefore = openDescriptors();
            long start = System.nanoTime();
            worker = opened.push(
                    new LocalWorker(new LocalWorker.Place(false, 0, alone ? 1 : 2, true), false, Catalog.transports()));
            openNanos = System.nanoTime() - start;
            descriptors = openDescriptors() - descriptorsBefore;
            peer = other == null ? worker : other;
            byte[][] addresses = alone
                    ? new byte[][] {worker.address()}
                    : new byte[][] {address(worker, placement), address(peer, placement)};
            worker.start(addresses);
            if (!alone) peer.start(addresses);
        } catch (RuntimeException e) {
            opened.closeAfter(e);
            throw e;
        }
    }

    /** From another host, a worker's transports that work only within a host are out of reach. */
    private static byte[] address(LocalWorker of, Placement placement) {
        if (placement != Placement.INTER) return of.address();
        WorkerAddress full = WorkerAddress.decode(of.address());
        Map<String, byte[]> reachable = new LinkedHashMap<>(full.transports());
        reachable.keySet().removeAll(Set.of("self", "shm"));
        return new WorkerAddress(full.host(), full.pid(), full.unexpectedBudget(), full.networkAtomics(), reachable)
                .encode();
    }

    private static int openDescriptors() {
        return Objects.requireNonNull(new File("/proc/self/fd").list()).length;
    }

    /** Uses each feature once, since the engine makes its choices on first use, and gives what it chose. */
    EndpointState endpoint(Set<Feature> features) {
        Endpoint near = worker.endpoint(peer.equals(worker) ? 0 : 1);
        Endpoint far = peer.endpoint(0);
        MemorySegment sent = MemorySegment.ofArray(new long[1]);
        MemorySegment received = MemorySegment.ofArray(new long[1]);
        // Without a transport there is no traffic to try, and the rejections are the answer.
        for (Feature feature : near.transport().isEmpty() ? Set.<Feature>of() : features) {
            switch (feature) {
                case TAG -> complete(near.isend(0, sent), far.ireceive(0, received));
                case STREAM -> complete(near.stream().iwrite(sent), far.stream().iread(received));
                case ACTIVE_MESSAGE -> {
                    peer.onMessage(0, _ -> {});
                    complete(near.isendMessage(0, sent, sent));
                }
                case REMOTE_MEMORY, ATOMIC -> accessRemoteMemory(near);
                case WAKEUP, ERROR_HANDLING -> {}
            }
        }
        worker.flush(TIME_LIMIT);
        ProcessState state = state();
        int id = state.workers().stream().mapToInt(WorkerState::id).max().orElseThrow();
        return state.endpoints().stream()
                .filter(endpoint -> endpoint.worker() == id)
                .findFirst()
                .orElseThrow();
    }

    private void accessRemoteMemory(Endpoint near) {
        MemorySegment word = MemorySegment.ofArray(new long[1]);
        MemorySegment target = peer.memory().allocate(Long.BYTES);
        try (Region region = peer.memory().register(target);
                RemoteRegion remote = near.unpack(region.key())) {
            complete(remote.iput(0, word));
            complete(remote.iget(0, word));
            complete(remote.iatomicLong(RemoteRegion.Atomic.ADD, 0, 1, word));
        } finally {
            peer.memory().free(target);
        }
    }

    private static void complete(Request... requests) {
        for (Request request : requests) {
            if (!request.test(TIME_LIMIT))
                throw new FloeException("a trial message did not arrive within " + TIME_LIMIT.toSeconds() + " s");
            request.await();
        }
    }

    /** What the engine says of itself in this process's state file. */
    private static ProcessState state() {
        var file = StateFile.current().path();
        return new ProcessState(
                new Reading(StateReader.read(file), Phase.RUNNING, System.currentTimeMillis(), file.toString(), ""));
    }

    @Override
    public void close() {
        opened.close();
    }
}
