package dev.floe.probes.strict;

import dev.floe.engine.text.Text;
import dev.floe.probes.calls.Buffer.Block;
import dev.floe.probes.calls.Call;
import dev.floe.probes.calls.CallSite;
import dev.floe.probes.calls.Operation;
import dev.floe.probes.calls.Operation.Kind;
import dev.floe.probes.os.Grouping;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Phrases that the checks share. */
final class Phrases {
    private Phrases() {}

    /** Gives {@code MPI_Send at app.c:9}, and for a persistent request both of its places. */
    static String origin(Operation operation) {
        CallSite site = operation.call().site();
        return operation.definition() == operation.call()
                ? site.toString()
                : operation.definition().site() + ", started by " + site;
    }

    /** Gives {@code tag 4 from rank 1 on MPI_COMM_WORLD}. */
    static String envelope(Operation operation) {
        String tag = operation.postedTag() == Operation.ANY ? "any tag" : "tag " + operation.postedTag();
        String peer = operation.postedPeer() == Operation.ANY ? "any rank" : "rank " + operation.postedPeer();
        return tag + (operation.kind() == Kind.SEND ? " to " : " from ") + peer + " on " + operation.group();
    }

    static String sends(Operation send, Block block) {
        return "rank " + send.rank() + " sends " + sized(block) + " in " + origin(send);
    }

    static String receives(Operation receive, Block block) {
        return "rank " + receive.rank() + " receives " + sized(block) + " in " + origin(receive);
    }

    static String sized(Block block) {
        return block + (block.bytes() < 0 ? "" : " (" + Text.count(block.bytes(), "byte") + ")");
    }

    /** One line for each thing that is said of some members: {@code ranks 0-2: MPI_Bcast at app.c:9}. */
    static List<String> byRanks(String summary, List<Operation> members, Function<Operation, String> text) {
        Map<String, List<Integer>> ranks = Grouping.by(members.stream(), text, Operation::rank);
        return Stream.concat(
                        Stream.of(summary),
                        ranks.entrySet().stream().map(said -> Text.ranks(said.getValue()) + ": " + said.getKey()))
                .toList();
    }

    static List<Call> definitions(List<Operation> operations) {
        return operations.stream().map(Operation::definition).toList();
    }
}
