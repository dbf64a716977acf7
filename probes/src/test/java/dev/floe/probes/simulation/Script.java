package dev.floe.probes.simulation;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.spi.Link;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Deals the ranks their calls. Most come in matching pairs; wildcards, cancels and missingRows cause the deadlocks. */
final class Script {
    private final Simulation run;
    private final Dice dice;
    private final int wildcards;
    private final int missingRows;
    private final int tags;
    private final int reactions;
    private final Map<List<Node>, Streamed> streams = new HashMap<>();

    Script(Simulation run) {
        this.run = run;
        dice = run.dice;
        wildcards = dice.oneOf(0, 10, 60);
        missingRows = dice.oneOf(0, 0, 4);
        tags = dice.oneOf(1, 4, 40);
        reactions = dice.oneOf(0, 0, 10, 40);
    }

    void deal() {
        int tagged = dice.oneOf(30, 70, 100);
        if (dice.percent(20)) dealBurst(run.node(dice.below(run.size)), run.node(dice.below(run.size)));
        if (reactions > 0 && dice.percent(50)) dealKnot(run.node(0), run.node(1), run.node(run.size - 1));
        int collectives = dice.oneOf(0, 0, 5);
        for (int left = 1 + dice.below(60); left > 0; left--) {
            if (dice.percent(collectives)) dealCollective();
            Node from = run.node(dice.below(run.size));
            Node to = run.node(dice.below(run.size));
            switch (dice.percent(tagged) ? 0 : 1 + dice.below(3)) {
                case 0 -> dealMessage(from, to);
                case 1 -> dealStream(from, to);
                case 2 -> add(new Active(from, to.rank(), data()));
                default -> add(new Remote(from, to.rank(), data()));
            }
        }
    }

    private void dealCollective() {
        Collective.Plan plan = Collective.Plan.draw(run);
        for (int rank = 0; rank < run.size; rank++) {
            Node node = run.node(rank);
            node.script.add(
                    plan.algorithm().blocks() ? new Collective(node, plan) : new NonBlockingCollective(node, plan));
        }
    }

    /** More messages than a small budget allows offers for, received in any order. */
    private void dealBurst(Node from, Node to) {
        List<Call> receives = new ArrayList<>();
        for (int left = 8 + dice.below(20); left > 0; left--) {
            long tag = dice.below(tags);
            MemorySegment data = data();
            add(new Tagged.Send(from, to.rank(), tag, data));
            receives.add(
                    dice.below(receives.size() + 1), new Tagged.Receive(to, from.rank(), tag, -1, data.byteSize()));
        }
        if (dice.percent(50)) dealMessage(run.node(dice.below(run.size)), to);
        receives.forEach(this::add);
    }

    private void dealMessage(Node from, Node to) {
        long tag = dice.below(tags);
        MemorySegment data = data();
        Call send = new Tagged.Send(from, to.rank(), tag, data);
        if (dice.percent(reactions)) dealReaction(send, run.node(dice.below(run.size)));
        else add(send);
        int source = dice.percent(wildcards) ? Messenger.ANY_SOURCE : from.rank();
        long mask = dice.percent(wildcards) ? dice.oneOf(0, 1, 2) : -1;
        long capacity = Math.max(0, data.byteSize() + dice.oneOf(0, 0, 0, 1, 5000, 5000, 5000, -1));
        add(new Tagged.Receive(to, source, tag, mask, capacity));
    }

    /** Two ranks wait for each other, until something makes the first one send during its wait. */
    private void dealKnot(Node first, Node second, Node cause) {
        dealReaction(new Tagged.Send(first, second.rank(), tags, MemorySegment.NULL), cause);
        for (List<Node> pair : List.of(List.of(first, second), List.of(second, first))) {
            Call receive = new Tagged.Receive(pair.getFirst(), pair.getLast().rank(), tags, -1, 0);
            receive.blocks = true;
            add(receive);
        }
        add(new Tagged.Send(second, first.rank(), tags, MemorySegment.NULL));
    }

    /** Has a listener, a handler, a callback or a future make a call, when a client or another rank gives it cause. */
    private void dealReaction(Call call, Node cause) {
        int rank = call.node.rank();
        if (rank == 0 && run.hasClients() && dice.percent(70)) {
            run.anyClient().reactions.add(call);
        } else if (dice.percent(40)) {
            Active message = new Active(cause, rank, data());
            message.reaction = call;
            message.causesReaction = true;
            add(message);
        } else {
            long tag = dice.below(tags);
            MemorySegment data = data();
            add(new CalledBack(call.node, cause.rank(), tag, data.byteSize(), call));
            Call message = new Tagged.Send(cause, rank, tag, data);
            message.causesReaction = true;
            add(message);
        }
    }

    private void dealStream(Node from, Node to) {
        Streamed stream = streams.computeIfAbsent(List.of(from, to), _ -> new Streamed(dice));
        boolean beyondWindow = run.frameBytes == Link.PAYLOAD_LIMIT && dice.percent(30);
        long length = 1L + (beyondWindow ? dice.below(3 << 19) : length());
        add(stream.new Write(from, to.rank(), length));
        add(stream.new Read(to, from.rank(), dice.percent(50) ? length : 1 + length()));
    }

    private MemorySegment data() {
        return Call.BYTES.asSlice(dice.below(1 << 20), length());
    }

    // Sizes gather round the limits, where the protocols change.
    private int length() {
        int near = dice.oneOf(0, 64, 256, run.frameBytes - 24, run.frameBytes) + dice.below(9) - 4;
        return dice.percent(75) ? Math.max(0, near) : dice.below(Math.min(8 * run.frameBytes, 100_000));
    }

    private void add(Call call) {
        if (!dice.percent(missingRows)) call.node.script.add(call);
    }
}
