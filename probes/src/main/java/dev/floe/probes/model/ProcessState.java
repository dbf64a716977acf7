package dev.floe.probes.model;

import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.TableImage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** One process at one moment. Each list is decoded from the reading when it is asked for. */
public record ProcessState(Reading reading) {
    /** Beyond any real job; it keeps a damaged file from making tools count to two billion. */
    private static final int MAX_SIZE = 1 << 20;

    public String job() {
        return row().text("job");
    }

    /** Tells runs of the same name apart. */
    public String jobId() {
        return row().text("jobId");
    }

    public int rank() {
        return row().integer("rank");
    }

    public int size() {
        return Math.clamp(row().number("size"), 1, MAX_SIZE);
    }

    public long pid() {
        return row().number("pid");
    }

    public ProcessIdentity identity() {
        return reading.image().identity();
    }

    public String host() {
        return reading.isRemote() ? reading.via() : row().text("host");
    }

    public String program() {
        return row().text("program");
    }

    public String javaHome() {
        return row().text("javaHome");
    }

    public Phase phase() {
        return reading.phase();
    }

    /** One of {@code standalone}, {@code joining}, {@code joined}, {@code closing} and {@code closed}. */
    public String stage() {
        return row().text("stage");
    }

    public boolean hasClosed() {
        return stage().equals("closed");
    }

    /** The state file, on the process's own host. */
    public Path path() {
        return Path.of(reading.path());
    }

    public long startedAt() {
        return row().number("startedAt");
    }

    /** The milliseconds from a time in this process's rows to the reading. */
    public long age(long epochMillis) {
        return Math.max(0, reading.readAt() - epochMillis);
    }

    public List<WorkerState> workers() {
        return rows("workers", WorkerState::of);
    }

    /** The worker whose peers are the job's ranks. */
    public Optional<WorkerState> jobWorker() {
        return workers().stream().filter(WorkerState::job).max(Comparator.comparingInt(WorkerState::id));
    }

    /** The number by which other rows name the job's worker, or -1. */
    public int jobWorkerId() {
        return jobWorker().map(WorkerState::id).orElse(-1);
    }

    /** Pending requests and unexpected messages, the oldest first. */
    public List<QueueEntry> queues() {
        return rows("queues", QueueEntry::of).stream()
                .sorted(Comparator.comparingLong(QueueEntry::since))
                .toList();
    }

    /** Waits that have stalled. */
    public List<Wait> waits() {
        return rows("waits", Wait::of);
    }

    /** The stalled wait for a request, if there is one. */
    public Optional<Wait> waitFor(QueueEntry entry) {
        return waits().stream().filter(wait -> wait.awaits(entry)).findFirst();
    }

    public List<EndpointState> endpoints() {
        return EndpointState.allOf(reading.image());
    }

    /** The endpoints that lead to ranks of the job, by rank. */
    public NavigableMap<Integer, EndpointState> endpointsByRank() {
        NavigableMap<Integer, EndpointState> byRank = new TreeMap<>();
        int worker = jobWorkerId();
        int size = size();
        for (EndpointState endpoint : endpoints()) {
            if (endpoint.worker() == worker && endpoint.peer() < size) byRank.put(endpoint.peer(), endpoint);
        }
        return byRank;
    }

    /** All that it has sent and received, also on connections that are no longer listed. */
    public Traffic traffic() {
        return rows("routes", Traffic::of).stream().reduce(Traffic.ofClosedRoutes(counters()), Traffic::plus);
    }

    public List<PoolState> pools() {
        return rows("pools", PoolState::of);
    }

    public List<MemoryUse> memory() {
        return rows("memory", MemoryUse::of);
    }

    public List<CacheState> caches() {
        return rows("caches", CacheState::of);
    }

    /** The regions of all caches, by address. */
    public List<RegionState> regions() {
        return rows("regions", RegionState::of).stream()
                .sorted(Comparator.comparingLong(RegionState::address))
                .toList();
    }

    /** The variables, by name. */
    public List<VariableState> variables() {
        return rows("variables", VariableState::of).stream()
                .sorted(Comparator.comparing(VariableState::name))
                .toList();
    }

    public Optional<VariableState> variable(String name) {
        return variables().stream()
                .filter(variable -> variable.name().equals(name))
                .findFirst();
    }

    public List<ComponentState> components() {
        return rows("components", ComponentState::of);
    }

    public List<CounterState> counters() {
        return rows("counters", CounterState::of);
    }

    public List<ErrorState> errors() {
        return rows("errors", ErrorState::of);
    }

    /** The faults, the first one first. */
    public List<FaultState> faults() {
        return rows("faults", FaultState::of).stream()
                .sorted(Comparator.comparingLong(FaultState::at))
                .toList();
    }

    public List<ErrorState> errorsAndFaults() {
        return Stream.concat(errors().stream(), faults().stream().map(ErrorState::of))
                .toList();
    }

    public List<GroupState> groups() {
        return rows("groups", GroupState::of);
    }

    /** A few words on what the process is doing, or did last: its fault, its stalled wait, or its stage. */
    public String activity() {
        List<FaultState> faults = faults();
        if (!faults.isEmpty() && (phase() == Phase.FROZEN || phase() == Phase.DEAD))
            return faults.getLast().headline();
        List<Wait> waits = waits();
        if (waits.isEmpty()) return stage();
        return "in " + waits.getFirst().call()
                + (waits.getFirst().site().isEmpty()
                        ? ""
                        : " at " + waits.getFirst().site());
    }

    /** The tables that lack some of their rows. */
    public List<Omission> omissions() {
        List<Omission> omissions = new ArrayList<>();
        for (TableImage table : reading.image().tables()) {
            if (table.leftOut() > 0 || table.torn() > 0) {
                omissions.add(new Omission(table.name(), table.leftOut(), table.torn()));
            }
        }
        return omissions;
    }

    private RowImage row() {
        return reading.image().process();
    }

    private <T> List<T> rows(String table, Function<RowImage, T> decoder) {
        return reading.image().table(table).rows().stream().map(decoder).toList();
    }
}
