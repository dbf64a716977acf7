package dev.floe.probes.calls;

import dev.floe.probes.calls.CallLogFormat.ListName;
import dev.floe.probes.calls.CallLogFormat.Outcome;
import dev.floe.probes.calls.CallLogFormat.Trait;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call of one rank, or a run of polls from one site that found nothing. */
public final class Call {
    static final int ARGUMENTS = 3;
    private static final long[] NOTHING = {};

    private final Handles handles;
    private final CallSite site;
    private final long[] start;
    private long[] end = NOTHING;
    private boolean isFolded;

    @Nullable
    Communicator group;

    List<Operation> described = List.of();
    List<Operation> started = List.of();
    List<Operation> completed = List.of();
    List<Operation> awaited = List.of();
    List<Request> given = List.of();
    boolean knowsAllGiven;

    Call(Handles handles, CallSite site, long[] start) {
        this.handles = handles;
        this.site = site;
        this.start = start;
    }

    void end(long[] record, boolean folded) {
        end = record;
        isFolded = folded;
    }

    public CallLog log() {
        return handles.log;
    }

    public int rank() {
        return handles.log.rank();
    }

    /** A small number, which a later thread may have again. */
    public int thread() {
        return (int) start[0] >>> CallLogFormat.KIND_BITS;
    }

    public CallSite site() {
        return site;
    }

    /** In nanoseconds of the host's monotonic clock. A poll that succeeds after others is seldom timed, and then takes no time. */
    public long startedAt() {
        return start[2];
    }

    /** The start, while it has not ended. For a run of polls it is the last that was timed, at most 10 ms early. */
    public long endedAt() {
        return hasEnded() ? end[1] : start[2];
    }

    public boolean hasEnded() {
        return end.length > 0;
    }

    public Outcome outcome() {
        if (!hasEnded()) return Outcome.UNFINISHED;
        return isFolded ? Outcome.SUCCESS : Outcome.values()[Math.clamp(end[2], 0, Outcome.FAILED.ordinal())];
    }

    /** How many failed polls this stands for; 0 for any other call. Runs from several sites may overlap in time. */
    public long failedPolls() {
        return isFolded ? end[2] : 0;
    }

    /** The time inside MPI. For a run of polls it is estimated from those that were timed. */
    public long nanosInside() {
        if (!isFolded) return endedAt() - startedAt();
        return Math.min(endedAt() - startedAt(), (long) ((double) end[4] / Math.max(1, end[3]) * end[2]));
    }

    /** The communicator, window or file that it is called on, where that is known. */
    public @Nullable Communicator group() {
        return group;
    }

    /** The operations that its arguments describe, whether it starts them or makes a persistent request of them. */
    public List<Operation> described() {
        return described;
    }

    /** What it has started. Making a persistent collective is itself a collective. */
    public List<Operation> started() {
        return started;
    }

    /** What it has completed, once it has ended: its own operations if it blocks, or those of requests. */
    public List<Operation> completed() {
        return completed;
    }

    /**
     * What it cannot have ended without. This differs from {@link #completed} where the library has given one handle to
     * several requests: only the last wait for that handle is sure to cover any one of them.
     */
    public List<Operation> awaited() {
        return awaited;
    }

    /** The known requests that it was given. Of those for {@code MPI_Start}, only the ones that cannot be started. */
    public List<Request> given() {
        return given;
    }

    /** Whether {@link #given} is all that a wait waits for. */
    public boolean knowsAllGiven() {
        return knowsAllGiven;
    }

    /** What the rank's handles stand for. They change as the replay goes on. */
    public Handles handles() {
        return handles;
    }

    /** An address, a handle or an {@code MPI_Aint}; 0 if the call has no such parameter. */
    public long word(Parameter parameter) {
        return site.has(parameter) ? start[ARGUMENTS + site.indexOf(parameter)] : 0;
    }

    public int integer(Parameter parameter) {
        return (int) word(parameter);
    }

    /** An argument that is an {@code MPI_Count} in the large form, and otherwise an int. */
    public long count(Parameter parameter) {
        boolean large = site.is(Trait.LARGE) && !(parameter == Parameter.COUNT && site.is(Trait.INT_COUNT));
        return large ? word(parameter) : integer(parameter);
    }

    public Datatype type(Parameter parameter) {
        return handles.type(word(parameter));
    }

    /** The buffer, count and datatype that it sends, or its only ones. */
    Buffer.Block data() {
        return new Buffer.Block(word(Parameter.DATA), count(Parameter.COUNT), type(Parameter.TYPE));
    }

    /** Those that it receives into, if it has both. */
    Buffer.Block into() {
        return new Buffer.Block(word(Parameter.INTO), count(Parameter.ROOM), type(Parameter.INTO_TYPE));
    }

    /** The handles in its one request, or in its array of them. */
    public long[] requestHandles() {
        return values(site.has(Parameter.REQUESTS) ? Parameter.REQUESTS : Parameter.REQUEST);
    }

    /** What an argument points at; empty if that was not logged. */
    public long[] values(Parameter parameter) {
        return site.has(parameter) ? list(site.indexOf(parameter)) : NOTHING;
    }

    public long[] values(ListName name) {
        return list(name.number());
    }

    /** The sites of the sends whose data had changed when this call found them complete. */
    public List<CallSite> changedSends() {
        long[] ids = values(ListName.CHANGED);
        return ids.length == 0
                ? List.of()
                : Arrays.stream(ids)
                        .mapToObj(handles.log::site)
                        .filter(Objects::nonNull)
                        .toList();
    }

    private long[] list(int name) {
        long[] found = find(start, ARGUMENTS + site.parameterCount(), name);
        return found.length > 0 || isFolded ? found : find(end, 3, name);
    }

    private static long[] find(long[] record, int from, int name) {
        for (int at = from; at < record.length; at++) {
            long length = record[at] >>> CallLogFormat.KIND_BITS;
            if (length >= record.length - at) break;
            if ((byte) record[at] == name) return Arrays.copyOfRange(record, at + 1, at + 1 + (int) length);
            at += (int) length;
        }
        return NOTHING;
    }
}
