package dev.floe.probes.model;

import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.schema.CacheSchema;
import dev.floe.engine.schema.ComponentSchema;
import dev.floe.engine.schema.CounterSchema;
import dev.floe.engine.schema.EndpointSchema;
import dev.floe.engine.schema.EnvelopeSchema;
import dev.floe.engine.schema.ErrorSchema;
import dev.floe.engine.schema.FaultSchema;
import dev.floe.engine.schema.LibrarySchema;
import dev.floe.engine.schema.MemorySchema;
import dev.floe.engine.schema.PathDetailSchema;
import dev.floe.engine.schema.PoolSchema;
import dev.floe.engine.schema.ProcessSchema;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.RegionSchema;
import dev.floe.engine.schema.ResourceSchema;
import dev.floe.engine.schema.RouteSchema;
import dev.floe.engine.schema.StackSchema;
import dev.floe.engine.schema.TableSchema;
import dev.floe.engine.schema.VariableSchema;
import dev.floe.engine.schema.WaitSchema;
import dev.floe.engine.schema.WorkerSchema;
import dev.floe.engine.schema.Writer;
import dev.floe.engine.state.FloeDirectory;
import dev.floe.engine.state.RowImage;
import dev.floe.engine.state.StateImage;
import dev.floe.engine.state.TableImage;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One process at one moment. Its lists are decoded from the reading when they are asked for. */
public final class ProcessState {
    /** The monitor lists every call, and one counts as stalled from this age. */
    static final long STALL_MILLIS = 100;

    private static final long MAX_POLL_PAUSE_MILLIS = 1500;

    /** Beyond any real job; it keeps a damaged file from making tools count to two billion. */
    static final int MAX_SIZE = 1 << 20;

    private final Reading reading;
    private final RowImage row;
    private final Writer writer;
    private final int rank;
    private final Activity activity;

    public ProcessState(Reading reading) {
        this(reading, new Activity(reading.image(), reading.readAt()));
    }

    private ProcessState(Reading reading, Activity activity) {
        this.reading = reading;
        this.activity = activity;
        row = reading.image().process();
        writer = row.known(ProcessSchema.WRITER).orElse(Writer.ENGINE);
        rank = Math.clamp(row.number(ProcessSchema.RANK), 0, MAX_SIZE - 1);
    }

    ProcessState withQueues(List<QueueEntry> matched) {
        return new ProcessState(reading, activity.withQueues(matched));
    }

    public Reading reading() {
        return reading;
    }

    /** Its row of {@link ProcessSchema}. */
    public RowImage row() {
        return row;
    }

    /** Who wrote the state: {@code TOOLS} for a native process that is not watched. */
    public Writer writer() {
        return writer;
    }

    /** Whether it runs on a native library, watched or not, rather than on Floe's engine. */
    public boolean isNative() {
        return writer() != Writer.ENGINE;
    }

    /** Whether it has no state file, so that all that is known of it was observed from outside. */
    public boolean isUnwatched() {
        return writer() == Writer.TOOLS;
    }

    /** See {@link ProcessSchema#UNLISTED}. */
    public boolean isListed() {
        return row.number(ProcessSchema.UNLISTED) == 0;
    }

    /** Whether the reading holds a thread's stack. */
    public boolean hasStacks() {
        return rows(StackSchema.TABLE).size() > 1;
    }

    /** See {@link ProcessSchema#LOCATION}. */
    public String location() {
        return row.text(ProcessSchema.LOCATION);
    }

    /** The same process with what a tool has learnt about it. */
    public ProcessState withRow(UnaryOperator<RowImage> change) {
        return new ProcessState(reading.withTable(ProcessSchema.TABLE, List.of(change.apply(row))), activity);
    }

    /** The same process with rows that a tool has made, in place of those that the table had. */
    public ProcessState withTable(TableSchema table, List<RowImage> rows) {
        return new ProcessState(reading.withTable(table, rows));
    }

    ProcessState withEachRow(TableSchema table, UnaryOperator<RowImage> change) {
        return withTable(table, rows(table, change));
    }

    /** The native library, or empty. */
    public String library() {
        return row.text(ProcessSchema.LIBRARY);
    }

    /** The id of its Slurm job, or empty. */
    public String batchJob() {
        return row.text(ProcessSchema.BATCH_JOB);
    }

    /** Whether every message that it has sent or received is counted, and every pending request is listed. */
    public boolean countsMessages() {
        StateImage image = reading.image();
        return row.known(ProcessSchema.UNCOUNTED).orElse(1) == 0
                && image.table(EnvelopeSchema.TABLE).isComplete(EnvelopeSchema.TABLE, Writer.MONITOR)
                && image.table(QueueSchema.TABLE).isComplete(QueueSchema.TABLE, Writer.MONITOR);
    }

    /** Whether every frame on its connections is counted. */
    public boolean countsFrames() {
        TableImage endpoints = reading.image().table(EndpointSchema.TABLE);
        return jobWorker().isPresent()
                && endpoints.leftOut() == 0
                && endpoints.rows().stream()
                        .allMatch(endpoint -> endpoint.has(EndpointSchema.FRAMES_SENT, EndpointSchema.FRAMES_RECEIVED));
    }

    /** A count that grows while it communicates. */
    public long progress() {
        long frames = endpoints().stream().mapToLong(EndpointState::frames).sum();
        return frames
                + rows(WaitSchema.TABLE).stream()
                        .mapToLong(wait -> wait.number(WaitSchema.ID))
                        .sum();
    }

    /** How a watched process has spent its time. */
    public TimeInMpi timeInMpi() {
        return new TimeInMpi(this);
    }

    public String job() {
        return row.text(ProcessSchema.JOB);
    }

    /** Tells runs of the same name apart. */
    public String jobId() {
        return row.text(ProcessSchema.JOB_ID);
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return Math.clamp(row.number(ProcessSchema.SIZE), 1, MAX_SIZE);
    }

    public long pid() {
        return row.number(ProcessSchema.PID);
    }

    public ProcessIdentity identity() {
        return reading.image().identity();
    }

    public String host() {
        return reading.isRemote() ? reading.via() : row.text(ProcessSchema.HOST);
    }

    public String program() {
        return row.text(ProcessSchema.PROGRAM);
    }

    public String javaHome() {
        return row.text(ProcessSchema.JAVA_HOME);
    }

    public Phase phase() {
        return reading.phase();
    }

    /** One of {@code standalone}, {@code joining}, {@code joined}, {@code closing} and {@code closed}. */
    public String stage() {
        return row.text(ProcessSchema.STAGE);
    }

    public boolean hasClosed() {
        return stage().equals("closed");
    }

    /** The state file, on the process's own host. */
    public Path path() {
        return Path.of(reading.path());
    }

    public long startedAt() {
        return row.number(ProcessSchema.STARTED_AT);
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
        if (rows(WorkerSchema.TABLE).isEmpty()) return Optional.empty();
        return workers().stream().filter(WorkerState::job).max(Comparator.comparingInt(WorkerState::id));
    }

    /** The number by which other rows name the job's worker, or -1. */
    public int jobWorkerId() {
        return jobWorker().map(WorkerState::id).orElse(-1);
    }

    /** Pending requests and unexpected messages, the oldest first. */
    public List<QueueEntry> queues() {
        return activity.queues();
    }

    public List<OldRequest> oldRequests() {
        return OldRequest.allOf(reading.image(), reading.readAt());
    }

    /** Waits that have stalled. */
    public List<Wait> waits() {
        return calls().stream()
                .filter(wait -> wait.isBlocked() && (writer() != Writer.MONITOR || millisIn(wait) >= STALL_MILLIS))
                .toList();
    }

    /** The stalled waits; for a watched process, the current or last call of each thread. */
    public List<Wait> calls() {
        return activity.calls();
    }

    /** How long a wait has lasted, or -1. In a dead process it ended when its thread last ran. */
    public long millisIn(Wait wait) {
        if (wait.since() == 0) return -1;
        return phase() == Phase.DEAD ? Math.max(0, wait.checkedAt() - wait.since()) : age(wait.since());
    }

    /** The wait for a request, if there is one. */
    public Optional<Wait> waitFor(QueueEntry entry) {
        return calls().stream()
                .filter(wait -> wait.mode() != WaitSchema.Mode.OUTSIDE && wait.awaits(entry))
                .findFirst();
    }

    public List<EndpointState> endpoints() {
        return EndpointState.allOf(reading.image());
    }

    /** The endpoints that lead to ranks of the job, by rank. */
    public NavigableMap<Integer, EndpointState> endpointsByRank() {
        NavigableMap<Integer, EndpointState> byRank = new TreeMap<>();
        if (callsUcpItself()) return byRank;
        int worker = jobWorkerId();
        int size = size();
        for (EndpointState endpoint : endpoints()) {
            if (endpoint.worker() == worker && endpoint.peer() < size) byRank.put(endpoint.peer(), endpoint);
        }
        return byRank;
    }

    /** All that it has sent and received, also on connections that are no longer listed. */
    public Traffic traffic() {
        return rows(RouteSchema.TABLE, Traffic::of).stream()
                .reduce(Traffic.ofClosedRoutes(rows(CounterSchema.TABLE, CounterState::of)), Traffic::plus);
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
        if (!listsVariables()) return settings();
        return rows(VariableSchema.TABLE, VariableState::of).stream()
                .sorted(Comparator.comparing(VariableState::name))
                .toList();
    }

    /** False for a watched process that was not asked for them. */
    public boolean listsVariables() {
        return !rows(VariableSchema.TABLE).isEmpty();
    }

    /** See {@link NativeSettings}. */
    List<VariableState> settings() {
        return new TreeMap<>(NativeSettings.of(reading.image()))
                .values().stream().map(VariableState::of).toList();
    }

    /** Present once a watched process has set its libraries up. */
    public Optional<LibraryState> libraries() {
        List<RowImage> rows = rows(LibrarySchema.TABLE);
        return rows.isEmpty() ? Optional.empty() : Optional.of(LibraryState.of(rows.getFirst()));
    }

    /** See {@link LibraryState#isWithoutMpi}. */
    public boolean callsUcpItself() {
        return libraries().filter(LibraryState::isWithoutMpi).isPresent();
    }

    /** The paths that take a watched process's messages. */
    public List<PathState> paths() {
        return libraries()
                .map(library -> PathState.allOf(reading.image(), library))
                .orElse(List.of());
    }

    /** Empty if it is not known. */
    public String transportTo(int peer) {
        return rows(EndpointSchema.TABLE).stream()
                .filter(endpoint -> endpoint.number(EndpointSchema.PEER) == peer)
                .map(endpoint -> endpoint.text(EndpointSchema.TRANSPORT))
                .findFirst()
                .orElse("");
    }

    boolean hasPathDetails() {
        return !rows(PathDetailSchema.TABLE).isEmpty();
    }

    /** Whether it has closed a pool of UCX with objects in use. */
    public boolean hasLeaked() {
        return rows(PoolSchema.TABLE).stream().anyMatch(pool -> pool.number(PoolSchema.LEAKED) > 0);
    }

    /** Whether it has ended well, and has left its file only because of its leaks. */
    public boolean hasEndedWithLeaks() {
        return phase() == Phase.DEAD && hasClosed() && hasLeaked() && faults().isEmpty();
    }

    /** Containers that have their own names share no memory, and count as hosts. */
    public boolean sharesHostWith(ProcessState other) {
        return row.text(ProcessSchema.HOST).equals(other.row.text(ProcessSchema.HOST))
                && row.text(ProcessSchema.BOOT_ID).equals(other.row.text(ProcessSchema.BOOT_ID));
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
        return CounterState.allOf(this);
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
        return groups(_ -> true);
    }

    public List<GroupState> groups(LongPredicate contexts) {
        return activity.groups(contexts);
    }
    /** The communicator, window or file of a native process's entry. */
    public Optional<GroupState> groupOf(QueueEntry entry) {
        return activity.groupsOfQueues().stream()
                .filter(group -> group.context() == entry.context())
                .findFirst();
    }

    /** The collectives of a watched process that are pending or were started last. Some come twice. */
    public List<StartedCollective> collectives() {
        return activity.collectives();
    }

    /** A few words on what the process is doing, or did last. */
    public String activity() {
        return Doing.of(this).text();
    }

    public Resources resources() {
        return Resources.of(reading.image());
    }

    /** The same process with a row of {@link ResourceSchema}. */
    public ProcessState withResources(RowImage resources) {
        return new ProcessState(reading.withTable(ResourceSchema.TABLE, List.of(resources)), activity);
    }

    /** Whether a thread that tested its requests in vain is still at it. */
    public boolean isPolling(Wait wait) {
        long now = phase() == Phase.DEAD ? row.number(ProcessSchema.CHECKED_AT) : reading.readAt();
        return wait.mode() == WaitSchema.Mode.POLLING && now - wait.checkedAt() <= MAX_POLL_PAUSE_MILLIS;
    }

    /** The tables that lack some of their rows. */
    public List<MissingRows> missingRows() {
        return reading.image().tables().stream()
                .filter(table -> table.leftOut() > 0 || table.torn() > 0)
                .map(table -> new MissingRows(table.name(), table.leftOut(), table.torn()))
                .toList();
    }

    public List<RowImage> rows(TableSchema table) {
        return reading.image().table(table).rows();
    }

    /** A file beside the state file. */
    public Path companion(String suffix) {
        return FloeDirectory.companion(path(), suffix);
    }

    private <T> List<T> rows(TableSchema table, Function<RowImage, T> decoder) {
        List<RowImage> rows = rows(table);
        // Most tables of a process are empty, and a large job's rules ask a hundred thousand times.
        return rows.isEmpty() ? List.of() : rows.stream().map(decoder).toList();
    }
}
