package dev.floe.probes.calls;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The calls that the members of a group have made as their nth collective on it. In a faulty job they may differ. */
public final class Collective {
    private final @Nullable Operation[] members;
    private final Communicator group;
    private final long sequence;
    private int count;

    Collective(Communicator group, long sequence) {
        this.group = group;
        this.sequence = sequence;
        members = new Operation[group.size()];
    }

    void add(Operation operation, int index) {
        if (index >= members.length || members[index] != null) return;
        members[index] = operation;
        operation.collective = this;
        count++;
    }

    /** As one of the members sees it. */
    public Communicator group() {
        return group;
    }

    /** From 1. The runs of a persistent collective are counted by themselves. */
    public long sequence() {
        return sequence;
    }

    public boolean isComplete() {
        return count == members.length;
    }

    /** By its index in the group; nothing if it has not come. */
    public @Nullable Operation member(int index) {
        return members[index];
    }

    /** Those that have come, in the group's order. */
    public List<Operation> members() {
        List<Operation> present = new ArrayList<>(count);
        for (Operation member : members) {
            if (member != null) present.add(member);
        }
        return present;
    }

    /** The ranks that have not. */
    public List<Integer> missingRanks() {
        return IntStream.range(0, members.length)
                .filter(index -> members[index] == null)
                .mapToObj(group::member)
                .toList();
    }
}
