package dev.floe.engine.protocol.waiting;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.os.Clock;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.Channels;
import dev.floe.engine.protocol.GroupMembers;
import dev.floe.engine.protocol.Operation;
import dev.floe.engine.protocol.Operations;
import dev.floe.engine.protocol.Progress;
import dev.floe.engine.protocol.ProtocolVariables;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fails a group's receives from any source once no other rank is left to send. */
public final class WildcardReceives {
    private final Operations operations;
    private final Channels channels;
    private long channelsEnded;
    private boolean due;
    private long dueSince;

    public WildcardReceives(Operations operations, Progress progress, Channels channels) {
        this.operations = operations;
        this.channels = channels;
        channels.onEnd(channel -> {
            if (!channel.isRank()) return;
            channelsEnded++;
            schedule();
        });
        progress.addChore(this::checkCallbacks);
    }

    Operations operations() {
        return operations;
    }

    /** Takes note of a receive that ends in a callback, so that no stalled wait will ask for it. */
    void watch(Operation receive) {
        GroupMembers members = receive.members;
        if (members != null && members.aliveAsOf != channelsEnded) schedule();
    }

    private void schedule() {
        if (!due) dueSince = Clock.elapsedMillis();
        due = true;
    }

    // A receive fails only at its second look, so that a rank has as long to send to itself as it has with a wait.
    private void checkCallbacks() {
        if (!due
                || Clock.elapsedMillis() - dueSince
                        < operations.variables.get(ProtocolVariables.STALL_TIME).toMillis()) return;
        due = false;
        for (Operation receive : operations.pending(null)) {
            if (!receive.hasCallback() || lastToGo(receive) == null) continue;
            if (receive.orphaned) failIfNobodyCanSend(receive);
            else schedule();
            receive.orphaned = true;
        }
    }

    void failIfNobodyCanSend(Operation receive) {
        Channel blamed = lastToGo(receive);
        if (blamed == null) return;
        receive.fail(Objects.requireNonNull(blamed.endKind()), "no other rank is left to send; " + blamed.endReason());
    }

    // Opening a channel is how a peer's end is noticed; one live peer is enough to go on waiting.
    private @Nullable Channel lastToGo(Operation receive) {
        GroupMembers members = receive.members;
        if (members == null || members.aliveAsOf == channelsEnded) return null;
        Channel blamed = null;
        for (int rank = 0; rank < members.size(); rank++) {
            Channel channel = channels.rank(members.peerOf(rank));
            if (channel.isSelf()) continue;
            if (channel.open()) {
                blamed = null;
                break;
            }
            if (blamed == null || channel.endKind() == RequestException.Kind.PEER_FAILED) blamed = channel;
        }
        if (blamed == null) members.aliveAsOf = channelsEnded;
        return blamed;
    }
}
