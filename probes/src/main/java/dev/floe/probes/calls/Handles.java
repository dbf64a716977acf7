package dev.floe.probes.calls;

import dev.floe.probes.calls.CallLogFormat.Header;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one rank's handles and constants stand for, at the point that the replay has reached. */
public final class Handles {
    final CallLog log;
    private final long mask;
    private final Map<String, Long> constants = new HashMap<>();
    private final Map<Long, Datatype> types = new LinkedHashMap<>();
    private final Map<Long, Communicator> groups = new LinkedHashMap<>();
    private final Map<Long, String> operations = new HashMap<>();
    private final Map<Long, CallSite> freedOperations = new HashMap<>();
    /** What each call that frees was given. By its end, another thread may have got the same handle for something new. */
    private final IdentityHashMap<Call, Runnable> frees = new IdentityHashMap<>();

    Handles(CallLog log) {
        this.log = log;
        mask = log.get(Header.HANDLE_BYTES) == 8 ? -1 : 0xffffffffL;
        types.put(0L, Datatype.NULL);
    }

    /** An int leaves the upper half of its word undefined. */
    long handle(long word) {
        return word & mask;
    }

    void addConstant(String name, long value, long size, long extent) {
        constants.put(name, value);
        if (name.equals("MPI_DATATYPE_NULL")) types.put(handle(value), Datatype.NULL);
        else if (Predefined.isType(name)) types.putIfAbsent(handle(value), Datatype.named(name, size, extent));
        else if (Predefined.isOperation(name) || name.equals("MPI_OP_NULL")) operations.put(handle(value), name);
    }

    void addGroup(long handle, Communicator group) {
        groups.put(handle, group);
    }

    /** One of {@link CallLogFormat#CONSTANTS} that is an int. */
    public int integer(String name) {
        return constants.getOrDefault(name, (long) Integer.MIN_VALUE).intValue();
    }

    public boolean isInPlace(long address) {
        return address == constants.getOrDefault("MPI_IN_PLACE", Long.MIN_VALUE);
    }

    /** Whether a handle is 0, or this one of {@link CallLogFormat#CONSTANTS}. */
    public boolean isNull(long word, String name) {
        return handle(word) == 0 || handle(word) == handle(constants.getOrDefault(name, 0L));
    }

    public Datatype type(long word) {
        return types.getOrDefault(handle(word), Datatype.UNKNOWN);
    }

    /** The name of a predefined reduction, or nothing for the program's own. */
    public @Nullable String operation(long word) {
        return operations.get(handle(word));
    }

    public @Nullable CallSite operationFreedAt(long word) {
        return freedOperations.get(handle(word));
    }

    /** The derived types that have not been freed. */
    public Stream<Datatype> liveTypes() {
        return types.values().stream()
                .filter(type -> type.madeAt != null && type.freedAt == null && !type.wasHandedOut);
    }

    /** The communicators, windows and files that the program has made and not freed. */
    public Stream<Communicator> liveGroups() {
        return groups.values().stream().filter(group -> group.madeAt != null && group.freedAt == null);
    }

    private long groupHandle(long word, boolean isFile) {
        // A file's handle is a pointer even where the others are ints, and the monitor keeps these bits of it.
        return isFile && mask != -1 ? word >> 4 & 0x03ffffff : handle(word);
    }

    /** Gives nothing for a handle that has been freed, which a call that is not logged may have given to a new group. */
    @Nullable
    Communicator groupOf(Call call) {
        Communicator group = lastGroupOf(call);
        return group == null || group.freedAt != null ? null : group;
    }

    /** The last group that is known to have had the call's handle, freed or not. */
    public @Nullable Communicator lastGroupOf(Call call) {
        CallSite site = call.site();
        if (site.has(Parameter.COMM)) return groups.get(handle(call.word(Parameter.COMM)));
        if (site.has(Parameter.WINDOW)) return groups.get(handle(call.word(Parameter.WINDOW)));
        if (site.has(Parameter.FILE)) return groups.get(groupHandle(call.word(Parameter.FILE), true));
        long[] place = call.values(Parameter.PLACE);
        return place.length == 0 ? null : groups.get(groupHandle(place[0], site.is(CallLogFormat.Trait.FILE)));
    }

    void start(Call call) {
        CallSite site = call.site();
        Communicator group = call.group;
        if (group != null && call.values(Parameter.PLACE).length > 0) frees.put(call, () -> group.freedAt = site);
        for (long operation : call.values(Parameter.OP_PLACE)) freedOperations.put(handle(operation), site);
        for (long handle : call.values(Parameter.TYPE_PLACE)) {
            Datatype type = type(handle);
            if (type.madeAt != null && site.name().equals("MPI_Type_free")) {
                frees.put(call, () -> {
                    if (--type.references == 0) type.freedAt = site;
                });
            }
        }
    }

    void end(Call call) {
        CallSite site = call.site();
        Runnable free = frees.isEmpty() ? null : frees.remove(call);
        if (call.outcome() != CallLogFormat.Outcome.SUCCESS) return;
        if (free != null) free.run();
        for (long made : call.values(Parameter.MADE)) {
            long handle = groupHandle(made, site.is(CallLogFormat.Trait.FILE));
            Communicator group = groups.get(handle);
            // The monitor has logged the new group just before, unless it does not know it.
            if (group != null && group.madeAt != null) groups.remove(handle);
            else if (group != null) group.madeAt = site;
        }
        if (site.role() != CallSite.Role.OTHER) return;
        for (long made : call.values(Parameter.MADE_OP)) freedOperations.remove(handle(made));
        for (long made : call.values(Parameter.MADE_TYPE)) {
            if (type(made) != Datatype.NULL && !type(made).isNamed)
                types.put(handle(made), TypeConstructors.make(call));
        }
        if (site.name().equals("MPI_Type_commit")) {
            for (long handle : call.values(Parameter.TYPE_PLACE)) {
                // A call that is not logged may have made another type with a freed one's handle.
                if (type(handle).freedAt != null) types.remove(handle(handle));
                else type(handle).isCommitted = true;
            }
        }
        for (Parameter given : List.of(Parameter.GIVEN_TYPES, Parameter.GIVEN_UNIT, Parameter.GIVEN_LAYOUT)) {
            for (long handle : call.values(given)) {
                // A library may hand out a type's own handle again, to be freed once more.
                if (type(handle).freedAt != null) types.remove(handle(handle));
                else if (type(handle).madeAt != null) type(handle).handOut();
            }
        }
    }
}
