package dev.floe.probes.simulation;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.component.CloseStack;
import dev.floe.engine.os.ManualClock;
import dev.floe.engine.spi.Link;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.transport.shm.ShmTransport;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.worker.LocalWorker;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** One job and its clients, a step at a time. The seed decides the settings, programs, delays and failures. */
final class Simulation {
    private static final int MAX_TURNS = 1_000_000;
    private static final int QUIET_TURNS = 40;
    private static final int TURNS_TO_DAWDLE = 40;
    // Enough for a lost peer to be given up, and then for a wait to count as stalled.
    private static final int TICKS_TO_SETTLE = 7;

    final Dice dice;
    final Bug bug;
    final int size;
    final int frameBytes;
    final boolean closedRanksExit;
    final boolean threadSafe;
    final boolean keepsNoDepartedClients;
    final int ringPercent;
    final long bandwidthThreshold;
    final Slab slab = new Slab();

    /** Null unless something runs out in this run. */
    Shortage shortage;

    /** The chance in percent that the user's code throws, or that a link has no memory. */
    final int mischief;

    final Model model = new Model();
    final Why why = new Why(this);

    /** While set, the network delays nothing. */
    boolean calm;

    private final CloseStack resources = new CloseStack();
    private final ManualClock clock = resources.push(new ManualClock());
    private final List<Node> nodes = new ArrayList<>();
    private final List<Client> clients = new ArrayList<>();
    private final List<Wire> wires = new ArrayList<>();
    private final Map<String, Long> tally = new TreeMap<>();
    private long digest;
    private long events;
    private boolean failures;
    private boolean blocked;
    private boolean starving;
    private boolean listening;
    private boolean closesListener;
    private AssertionError swallowed;

    /**
     * What a run did.
     *
     * @param digest of every step and frame, in order
     */
    record Outcome(long digest, Map<String, Long> tally) {}

    private Simulation(long seed, Bug bug) {
        this.bug = bug;
        dice = new Dice(seed);
        size = 2 + dice.below(5);
        frameBytes = dice.oneOf(1024, 1024, 1024, 1500, 1500, 4096, 4096, Link.PAYLOAD_LIMIT);
        closedRanksExit = dice.percent(25);
        mischief = dice.oneOf(0, 0, 3, 20);
        threadSafe = dice.percent(30);
        keepsNoDepartedClients = dice.percent(30);
        ringPercent = dice.oneOf(0, 50, 100);
        bandwidthThreshold = dice.oneOf(0, 64, Integer.MAX_VALUE);
    }

    static Outcome run(long seed, Bug bug) {
        Simulation run = new Simulation(seed, bug);
        try (CloseStack _ = run.resources) {
            run.setUp();
            run.play();
            run.judge();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
        }
        return new Outcome(run.digest, run.tally);
    }

    private void setUp() {
        Catalog.declareVariables();
        // Strict turns the fast paths off.
        set("memory_leaks", ringPercent > 0 && !threadSafe && dice.percent(70) ? "ignore" : "strict");
        set("transport_shm_ring_size", "16k");
        set("protocol_tag_departed_budget", keepsNoDepartedClients ? "0" : "1m");
        int clientCount = dice.percent(25) ? 1 + dice.below(3) : 0;
        set("protocol_eager_limit", Integer.toString(dice.oneOf(0, 256, 65_536, 65_536)));
        set("protocol_tag_unexpected_budget", Integer.toString(dice.oneOf(0, 700, 4000, 1 << 24)));
        for (int i = 0; i < size * size; i++) wires.add(new Wire(this, i / size, i % size));
        for (int rank = 0; rank < size; rank++) {
            Port port = new Port(this, rank);
            List<TransportProvider> transports =
                    rank == 0 && clientCount > 0 ? List.of(port, ShmTransport.PROVIDER) : List.of(port);
            LocalWorker worker = new LocalWorker(new LocalWorker.Place(true, rank, size, true), threadSafe, transports);
            nodes.add(new Node(this, worker, port.core()));
            resources.push(nodes.getLast()::dispose);
        }
        byte[][] addresses = nodes.stream().map(node -> node.worker.address()).toArray(byte[][]::new);
        for (Node node : nodes) node.core.channels.setAddresses(addresses);
        for (int number = 0; number < clientCount; number++) {
            clients.add(new Client(this, number));
            resources.push(clients.getLast()::die);
        }
        setListening(hasClients());
        closesListener = dice.percent(50);
        if (hasClients() && dice.percent(50)) shortage = new Shortage(dice.percent(70));
        if (dice.percent(mischief)) node(0).worker.memory().listen(_ -> hearMemoryEvent());
        count(threadSafe ? "thread-safe jobs" : "plain jobs");
        new Script(this).deal();
    }

    // The clients' calls are handed over with no socket, so only the listener's mark in the state is needed.
    private void setListening(boolean listens) {
        if (listens != listening) node(0).core.operations.workerRow.addListeners(listens ? 1 : -1);
        listening = listens;
    }

    boolean isListening() {
        return listening;
    }

    private void hearMemoryEvent() {
        nodes.forEach(Node::requireUnlocked);
        count("memory listeners that threw");
        throw new StackOverflowError("the simulation says so");
    }

    private void set(String variable, String value) {
        resources.push(Registry.global().override(variable, value));
    }

    private void play() {
        int failureTurn = dice.percent(30) ? dice.below(300) : -1;
        int ticks = dice.oneOf(1, 10, 40);
        int quiet = 0;
        for (int turn = 0; quiet < QUIET_TURNS || !settles(); turn++) {
            Model.require(turn < MAX_TURNS, "the job never comes to rest");
            long before = events;
            if (turn == failureTurn) fail(dice.below(size), dice.below(size));
            if (dice.percent(ticks)) clock.tick();
            if (closesListener
                    && node(0).phase == Node.Phase.RUNNING
                    && clients.stream().noneMatch(Client::needsListener)) setListening(false);
            if (dice.below(150) == 0) why.ask();
            int actor = dice.below(size + clients.size());
            if (actor >= size) clients.get(actor - size).takeTurn();
            else if (actor == 0 && mayStarveServer() && dice.percent(30)) starveServer();
            else node(actor).takeTurn();
            if (swallowed != null) throw swallowed;
            quiet = events == before && quiet < QUIET_TURNS ? quiet + 1 : 0;
        }
    }

    private boolean mayStarveServer() {
        return shortage != null
                && node(0).phase == Node.Phase.RUNNING
                && clients.stream().anyMatch(Client::isConnecting);
    }

    private void starveServer() {
        node(0).starved = true;
        starve(node(0)::takeTurn);
    }

    void starve(Runnable turn) {
        count("turns out of " + shortage);
        starving = true;
        shortage.impose(dice, turn);
        starving = false;
    }

    boolean isStarving() {
        return starving;
    }

    /** Now and then, gives some turns to the other ranks and to what may go on in the blocked one. */
    void maybeBlock(Runnable otherThread) {
        if (blocked || starving || !dice.percent(mischief)) return;
        count("user code that blocked");
        blocked = true;
        for (int turns = dice.below(20); turns > 0; turns--) {
            if (dice.percent(10)) clock.tick();
            guarded(dice.percent(40) ? otherThread : dice.oneOf(nodes)::takeTurn);
        }
        blocked = false;
    }

    /** Now and then, lets the others run into their waits, and asks why just before the caller gives one of them cause to act. */
    void maybeDawdle() {
        if (blocked || starving || !dice.percent(50)) return;
        blocked = true;
        for (int turn = 0; turn < TURNS_TO_DAWDLE; turn++) {
            if (turn % 4 == 0) clock.tick();
            nodes.forEach(Node::takeTurn);
        }
        why.ask();
        blocked = false;
    }

    /** A close empties rings, which must not happen under a frame that is being handled. A server mostly stays. */
    boolean mayLeave(Node node) {
        return !blocked && (node.rank() > 0 || clients.stream().allMatch(Client::isOver) || dice.percent(3));
    }

    /** Brings the model up to date with a rank's rings. */
    void observe(int rank) {
        for (int peer = 0; peer < size && ringPercent > 0; peer++) {
            wire(rank, peer).observe();
            wire(peer, rank).observe();
        }
    }

    boolean hasClients() {
        return !clients.isEmpty();
    }

    Client anyClient() {
        return dice.oneOf(clients);
    }

    /** Lets time go by in a job that is at rest. */
    void idle(int ticks) {
        long before = events;
        for (int i = 0; i < ticks; i++) {
            clock.tick();
            nodes.forEach(Node::takeTurn);
        }
        Model.require(events == before, "the job moves again after it had come to rest");
    }

    /** Gives everything its chance to move, and tells whether nothing did. */
    private boolean settles() {
        long before = events;
        calm = true;
        for (int i = 0; i < TICKS_TO_SETTLE && events == before; i++) {
            clock.tick();
            nodes.forEach(Node::takeTurn);
            clients.forEach(Client::takeTurn);
        }
        calm = false;
        return events == before;
    }

    void tickUntilSettled(Runnable poll) {
        for (int i = 0; i < TICKS_TO_SETTLE; i++) {
            clock.tick();
            poll.run();
        }
    }

    /** Cuts the connection of two ranks, or kills a rank that is named twice. */
    private void fail(int rank, int other) {
        if (node(rank).phase != Node.Phase.RUNNING) return;
        failures = true;
        count(rank == other ? "ranks killed" : "connections cut");
        if (rank == other) node(rank).phase = Node.Phase.DEAD;
        for (int peer = 0; peer < size; peer++) {
            if (rank != other && peer != other) continue;
            wire(rank, peer).cut();
            wire(peer, rank).cut();
        }
    }

    private void judge() {
        if (swallowed != null) throw swallowed;
        Set<Integer> stuck = new TreeSet<>();
        for (Node node : nodes) {
            node.checkAtRest();
            if (node.phase == Node.Phase.RUNNING) stuck.add(node.rank());
        }
        clients.forEach(Client::checkAtRest);
        why.checkAtRest(stuck);
        count(stuck.isEmpty() ? "jobs finished" : "jobs stuck");
    }

    Node node(int rank) {
        return nodes.get(rank);
    }

    Wire wire(int from, int to) {
        return wires.get(from * size + to);
    }

    boolean isBroken(int rank, int peer) {
        return wire(peer, rank).isBroken();
    }

    boolean isGone(int rank, int peer) {
        return isBroken(rank, peer) || node(peer).phase != Node.Phase.RUNNING;
    }

    boolean isAlone(int rank) {
        return IntStream.range(0, size).allMatch(peer -> peer == rank || isGone(rank, peer));
    }

    boolean isAnyoneAlone() {
        return IntStream.range(0, size).anyMatch(this::isAlone);
    }

    boolean hasFailures() {
        return failures;
    }

    /** A zeroed buffer, native or on the heap. */
    MemorySegment blank(long bytes) {
        return dice.percent(50) && slab.hasPlenty(bytes)
                ? slab.take(bytes, 1)
                : MemorySegment.ofArray(new byte[(int) bytes]);
    }

    /** Runs a check inside a handler or callback, where the engine would only log its failure. */
    void guarded(Runnable check) {
        try {
            check.run();
        } catch (AssertionError | RuntimeException e) {
            if (swallowed == null) swallowed = new AssertionError(e.getMessage(), e);
        }
    }

    void maybeThrow() {
        if (!dice.percent(mischief)) return;
        count("handlers and callbacks that threw");
        throw new StackOverflowError("the simulation says so");
    }

    void note(long first, long second, long third) {
        events++;
        digest = ((digest * 1_000_003 + first) * 1_000_003 + second) * 1_000_003 + third;
    }

    void noteEnd(int rank, RequestException.Kind failure) {
        note(rank, -1, failure == null ? -1 : failure.ordinal());
        count(failure == null ? "requests done" : "requests failed as " + failure);
    }

    void count(String what) {
        tally.merge(what, 1L, Long::sum);
    }
}
