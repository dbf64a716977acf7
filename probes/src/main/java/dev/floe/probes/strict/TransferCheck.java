package dev.floe.probes.strict;

import dev.floe.engine.text.Text;
import dev.floe.probes.calls.Buffer;
import dev.floe.probes.calls.Buffer.Block;
import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.Operation;
import dev.floe.probes.calls.Operation.Kind;
import dev.floe.probes.calls.Parameter;
import dev.floe.probes.calls.Signature;
import java.util.List;
import java.util.function.Supplier;

/** Checks that what one rank sends is what the other receives. */
final class TransferCheck {
    private final Mistakes mistakes;

    TransferCheck(Mistakes mistakes) {
        this.mistakes = mistakes;
    }

    void checkMessage(Operation send, Operation receive) {
        Buffer sent = send.sent();
        Buffer room = receive.received();
        if (sent == null || room == null) return;
        check(send, sent.blocks().getFirst(), receive, room.blocks().getFirst());
        Call sending = send.call();
        Call posting = receive.call();
        // Only on one host do the clocks prove which came first.
        if (send.mode() == Operation.Mode.READY
                && posting.startedAt() > sending.startedAt()
                && !sending.log().bootId().isEmpty()
                && sending.log().bootId().equals(posting.log().bootId())) {
            mistakes.error(
                    Rule.EARLY_READY_SEND,
                    List.of(sending, posting),
                    () -> List.of(
                            "a ready send started " + Text.duration(posting.startedAt() - sending.startedAt())
                                    + " before its receive was posted",
                            "rank " + send.rank() + " sends in " + Phrases.origin(send),
                            "rank " + receive.rank() + " receives in " + Phrases.origin(receive)));
        }
    }

    /** Gives whether they agree. A message may be shorter than its receive, and a collective's block may not. */
    boolean check(Operation send, Block sent, Operation receive, Block room) {
        Signature from = sent.type().signature();
        Signature into = room.type().signature();
        if (from != null && into != null && !from.isPacked() && !into.isPacked()) {
            long shared = Math.min(
                    Signature.product(sent.count(), from.length()), Signature.product(room.count(), into.length()));
            long place = from.firstDifference(into, shared);
            if (place >= 0) {
                report(
                        Rule.TYPE_MISMATCH,
                        send,
                        sent,
                        receive,
                        room,
                        () -> (place == 0 ? "" : "element " + place + ": ")
                                + from.elementAt(place)
                                + (reduces(send) ? " is reduced with " : " is received as ")
                                + into.elementAt(place));
                return false;
            }
        }
        long bytes = sent.bytes();
        long roomBytes = room.bytes();
        boolean isCollective = send.kind() == Kind.COLLECTIVE;
        if (bytes < 0 || roomBytes < 0 || bytes == roomBytes || (bytes < roomBytes && !isCollective)) return true;
        report(
                isCollective ? Rule.COUNT_MISMATCH : Rule.TRUNCATION,
                send,
                sent,
                receive,
                room,
                () -> isCollective
                        ? "the counts differ: " + Text.count(bytes, "byte") + " in rank " + send.rank() + ", and "
                                + roomBytes + " in rank " + receive.rank()
                        : "a message of " + Text.count(bytes, "byte") + " is truncated by a receive of " + roomBytes);
        return false;
    }

    private static boolean reduces(Operation operation) {
        return operation.definition().site().has(Parameter.OP);
    }

    private void report(Rule rule, Operation send, Block sent, Operation receive, Block room, Supplier<String> what) {
        mistakes.error(rule, List.of(send.definition(), receive.definition()), () -> {
            String where = send.kind() == Kind.COLLECTIVE
                    ? ", in " + send.call().site().name()
                    : ", with tag " + send.tag();
            String other = reduces(send) ? Phrases.sends(receive, room) : Phrases.receives(receive, room);
            return List.of(what.get() + where + " on " + send.group(), Phrases.sends(send, sent), other);
        });
    }
}
