package dev.floe.engine.protocol.tag;

import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.GroupMembers;
import dev.floe.engine.protocol.Operation;
import org.jspecify.annotations.Nullable;

/** Whose messages a receive takes. */
enum SourceFilter {
    /** Those of the one peer that it names. */
    ONE,
    /** Those of every rank, as for a group's {@code ANY_SOURCE}. A client of a listener is no rank. */
    RANKS,
    /** Those of every endpoint, as for a worker's own receive. */
    ALL;

    static SourceFilter of(@Nullable Channel from, @Nullable GroupMembers members) {
        if (from != null) return ONE;
        return members != null ? RANKS : ALL;
    }

    /** The first word of a key in a {@link MatchTable}, which a receive shares with the messages that it can take. */
    long key(int context, int peer) {
        return (long) context << Integer.SIZE | (this == ONE ? peer : 0);
    }

    boolean admits(Channel sender) {
        return this != RANKS || sender.isRank();
    }

    /** Whether a receive or probe that has not matched yet can take anything from this peer. */
    static boolean listensTo(Operation receive, Channel sender) {
        return receive.channel == null ? of(null, receive.members).admits(sender) : sender.equals(receive.channel);
    }

    /** Whether a receive or a probe wants such a message. */
    static boolean matches(Operation receive, Channel sender, int context, long tag) {
        return receive.context == context && ((receive.tag ^ tag) & receive.mask) == 0 && listensTo(receive, sender);
    }
}
