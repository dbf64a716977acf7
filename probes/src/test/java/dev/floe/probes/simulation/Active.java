package dev.floe.probes.simulation;

import dev.floe.engine.api.ActiveMessage;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.RequestException.Kind;
import dev.floe.engine.api.Status;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** An active message. Its header is its place among those to the same peer. */
final class Active extends Call {
    static final int ID = 3;

    private final MemorySegment data;
    private boolean sent;
    private boolean handled;
    private boolean fetching;

    /** What its handler starts, or null. */
    Call reaction;

    Active(Node node, int peer, MemorySegment data) {
        super(node, peer);
        run.node(peer).handleActiveMessages();
        this.data = data;
    }

    private List<Active> sequence() {
        return node.activeMessages.get(peer);
    }

    @Override
    Request start() {
        sequence().add(this);
        MemorySegment header = MemorySegment.ofArray(new int[] {sequence().size() - 1});
        return node.worker.endpoint(peer).isendMessage(ID, header, data);
    }

    void handle(ActiveMessage message) {
        require(!handled, "was handled twice");
        for (Active earlier : sequence().subList(0, sequence().indexOf(this))) {
            require(earlier.handled || earlier.givenUp, "overtook another");
        }
        require(message.length() == data.byteSize(), "has the wrong length");
        handled = true;
        if (reaction != null) run.node(peer).react("a handler", reaction);
        if (message.hasPayload()) requireBytes(message.payload(), data);
        if (run.dice.percent(20)) return;
        MemorySegment buffer = run.blank(data.byteSize());
        fetching = true;
        message.receiveInto(buffer).whenDone((_, failure) -> {
            run.guarded(() -> checkFetch(buffer, failure));
            run.node(peer).misbehave();
        });
    }

    private void checkFetch(MemorySegment buffer, RequestException failure) {
        fetching = false;
        if (failure == null) requireBytes(buffer, data);
        else if (failure.kind() == Kind.CANCELLED) require(givenUp, "was cancelled by nobody");
        else require(run.isGone(peer, node.rank()) || run.isGone(node.rank(), peer), "failed: " + failure.getMessage());
    }

    @Override
    void checkSuccess(Status status) {
        sent = true;
    }

    @Override
    void checkAfterwards() {
        if (!sent || run.isGone(node.rank(), peer) || run.isBroken(node.rank(), peer)) return;
        require(handled && !fetching, "never arrived");
    }
}
