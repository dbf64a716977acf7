package dev.floe.probes.model;

import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.schema.CacheSchema;
import dev.floe.engine.schema.ComponentSchema;
import dev.floe.engine.schema.CounterSchema;
import dev.floe.engine.schema.ErrorSchema;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.schema.GroupSchema;
import dev.floe.engine.schema.MemorySchema;
import dev.floe.engine.schema.PoolSchema;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.RegionSchema;
import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.VariableSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.schema.WorkerSchema;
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
        return row().text(ProcessSchema.JOB);
    }

    /** Tells runs of the same name apart. */
    public String jobId() {
        return row().text(ProcessSchema.JOB_ID);
    }

    public int rank() {
        return row().integer(ProcessSchema.RANK);
    }

    public int size() {
        return Math.clamp(row().number(ProcessSchema.SIZE), 1, MAX_SIZE);
    }

    public long pid() {
        return row().number(ProcessSchema.PID);
    }

    public ProcessIdentity identity() {
        return reading.image().identity();
    }

    public String host() {
        return reading.isRemote() ? reading.via() : row().text(ProcessSchema.HOST);
    }

    public String program() {
        return row().text(ProcessSchema.PROGRAM);
    }

    public String javaHome() {
        return row().text(ProcessSchema.JAVA_HOME);
    }

    public Phase phase() {
        return reading.phase();
    }

    /** One of {@code standalone}, {@code joining}, {@code joined}, {@code closing} and {@code closed}. */
    public String stage() {
        return row().text(ProcessSchema.STAGE);
    }

    public boolean hasClosed() {
        return stage().equals("closed");
    }

    /** The state file, on the process's own host. */
    public Path path() {
        return Path.of(reading.path());
    }

    public long startedAt() {
        return row().number(ProcessSchema.STARTED_AT);
    }

    /** The milliseconds from a time in this process's rows to the reading. */
    public long age(long epochMillis) {
        return Math.max(0, reading.readAt() - epochMillis);
    }

    public List<WorkerState> workers() {
        return rows(WorkerSchema.TABLE, WorkerState::of);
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
        return rows(QueueSchema.TABLE, QueueEntry::of).stream()
                .sorted(Comparator.comparingLong(QueueEntry::since))
                .toList();
    }

    /** Waits that have stalled. */
    public List<Wait> waits() {
        return rows(WaitSchema.TABLE, Wait::of);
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
        return rows(RouteSchema.TABLE, Traffic::of).stream().reduce(Traffic.ofClosedRoutes(counters()), Traffic::plus);
    }

    public List<PoolState> pools() {
        return rows(PoolSchema.TABLE, PoolState::of);
    }

    public List<MemoryUse> memory() {
        return rows(MemorySchema.TABLE, MemoryUse::of);
    }

    public List<CacheState> caches() {
        return rows(CacheSchema.TABLE, CacheState::of);
    }

    /** The regions of all caches, by address. */
    public List<RegionState> regions() {
        return rows(RegionSchema.TABLE, RegionState::of).stream()
                .sorted(Comparator.comparingLong(RegionState::address))
                .toList();
    }

    /** The variables, by name. */
    public List<VariableState> variables() {
        return rows(VariableSchema.TABLE, VariableState::of).stream()
                .sorted(Comparator.comparing(VariableState::name))
                .toList();
    }

    public Optional<VariableState> variable(String name) {
        return variables().stream()
                .filter(variable -> variable.name().equals(name))
                .findFirst();
    }

    public List<ComponentState> components() {
        return rows(ComponentSchema.TABLE, ComponentState::of);
    }

    public List<CounterState> counters() {
        return rows(CounterSchema.TABLE, CounterState::of);
    }

    public List<ErrorState> errors() {
        return rows(ErrorSchema.TABLE, ErrorState::of);
    }

    /** The faults, the first one first. */
    public List<FaultState> faults() {
        return rows(FaultSchema.TABLE, FaultState::of).stream()
                .sorted(Comparator.comparingLong(FaultState::at))
                .toList();
    }

    public List<ErrorState> errorsAndFaults() {
        return Stream.concat(errors().stream(), faults().stream().map(ErrorState::of))
                .toList();
    }

    public List<GroupState> groups() {
        return rows(GroupSchema.TABLE, GroupState::of);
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

    private <T> List<T> rows(TableSchema table, Function<RowImage, T> decoder) {
        return reading.image().table(table).rows().stream().map(decoder).toList();
    }
}
