package dev.floe.engine.protocol;

import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import java.util.Objects;

/**
 * What waits to go to one peer. Short control frames go first, then requests in the order given, and last the data of
 * rendezvous, so that a small message never waits behind a huge one.
 */
public final class Outbox {
    private static final int CONTROL_FIELDS = 4;
    private static final int BULK_FRAMES_PER_PUSH = 8;

    private final Core core;
    private final Channel channel;
    private final OperationList ordered = new OperationList();
    private final OperationList bulk = new OperationList();
    private final OperationList flushing = new OperationList();
    private long[] control = new long[CONTROL_FIELDS * 4];
    private int controlStart;
    private int controlEnd;
    private boolean scheduled;

    Outbox(Core core, Channel channel) {
        this.core = core;
        this.channel = channel;
    }

    /** Whether a frame that is emitted now overtakes no request. */
    public boolean isClear() {
        return ordered.isEmpty();
    }

    /** Whether anything waits that the peer needs in order to finish a request. */
    boolean hasData() {
        return controlStart < controlEnd || !flushing.isEmpty();
    }

    boolean isEmpty() {
        return controlStart == controlEnd && ordered.isEmpty() && bulk.isEmpty() && flushing.isEmpty();
    }

    /** Sends a request after those before it, as far as possible right now. On a failed channel it fails. */
    public void submit(Operation request, Sender sender) {
        boolean first = isClear();
        enqueue(request, sender);
        if (first && request.isPending()) push();
    }

    /** Like {@link #submit}, but sends nothing before the next poll; a {@link Sender} may call it. */
    public void enqueue(Operation request, Sender sender) {
        request.outbound = true;
        request.sender = sender;
        if (!channel.requireOpen(request)) return;
        request.show(QueueSchema.Kind.SENDING, QueueSchema.Step.LINK_FULL);
        ordered.add(request);
        schedule();
    }

    /** Gives a request for a frame that the link holds, which is done when that has left. */
    public Operation hold(Service service, int context, long tag, long length) {
        Operation request = core.operations.begin(service, channel);
        request.context = context;
        request.tag = tag;
        request.length = length;
        request.outbound = true;
        request.started = true;
        request.show(QueueSchema.Kind.SENDING, QueueSchema.Step.TRANSFERRING);
        flushing.add(request);
        schedule();
        return request;
    }

    void addBulk(Operation request) {
        request.show(QueueSchema.Kind.SENDING, QueueSchema.Step.TRANSFERRING);
        bulk.add(request);
        schedule();
    }

    /** Sends a frame whose payload is two words. It may overtake requests, but not other such frames. */
    public void control(int header, long word, long first, long second) {
        if (!channel.open()) return;
        if (controlEnd == control.length) {
            int used = controlEnd - controlStart;
            long[] moved = used * 2 > control.length ? new long[control.length * 2] : control;
            System.arraycopy(control, controlStart, moved, 0, used);
            control = moved;
            controlStart = 0;
            controlEnd = used;
        }
        control[controlEnd++] = header;
        control[controlEnd++] = word;
        control[controlEnd++] = first;
        control[controlEnd++] = second;
        // It has no row in the queues, so only its count tells `floe why` that it is on its way.
        channel.countWritten();
        // At once, since the call that caused it may be the last for a long time.
        if (!(pushControl() && channel.flush())) schedule();
    }

    private void schedule() {
        channel.setBacklog(true);
        if (!scheduled) core.progress.schedule(this);
        scheduled = true;
    }

    /** Called by the poll loop; false takes this outbox off its list. */
    boolean staysScheduled() {
        scheduled = !(isEmpty() && channel.flush());
        return scheduled;
    }

    /** Sends what the link takes, and gives how many things happened. */
    int push() {
        int work = completeFlushed();
        long before = channel.emitted();
        if (pushControl() && pushOrdered()) pushBulk();
        work += (int) (channel.emitted() - before) + completeFlushed();
        if (isEmpty()) channel.setBacklog(false);
        return work;
    }

    int completeFlushed() {
        int work = 0;
        if (channel.flush()) {
            for (Operation request = flushing.first(); request != null; request = flushing.first()) {
                flushing.remove(request);
                request.complete();
                work++;
            }
        }
        return work;
    }

    private boolean pushControl() {
        for (; controlStart < controlEnd; controlStart += CONTROL_FIELDS) {
            int at = controlStart;
            if (!channel.emitControl((int) control[at], control[at + 1], control[at + 2], control[at + 3]))
                return false;
        }
        controlStart = 0;
        controlEnd = 0;
        return true;
    }

    private boolean pushOrdered() {
        for (Operation request = ordered.first(); request != null; request = ordered.first()) {
            Sender.Next next;
            try {
                next = Objects.requireNonNull(request.sender).push(request, channel);
            } catch (RuntimeException e) {
                request.failOnBuffer(e);
                continue;
            }
            if (!request.isPending()) continue;
            if (next == Sender.Next.ROOM) return false;
            ordered.remove(request);
            if (next == Sender.Next.PARKED) {
                Objects.requireNonNull(request.sender).park(request);
                continue;
            }
            request.started = true;
            if (next == Sender.Next.FLUSH) flushing.add(request);
        }
        return true;
    }

    private void pushBulk() {
        for (int frames = 0; frames < BULK_FRAMES_PER_PUSH; frames++) {
            Operation request = bulk.first();
            if (request == null) return;
            int limit = request.payload == null ? channel.maxBulkPayload() : channel.maxPayload();
            int count = (int) Math.min(request.length - request.position, limit);
            try {
                if (!channel.emitNext(Frames.DATA, request.remoteId, request, count)) return;
            } catch (RuntimeException e) {
                request.failOnBuffer(e);
                continue;
            }
            if (request.position == request.length) {
                bulk.remove(request);
                flushing.add(request);
            }
        }
    }

    void dropControl() {
        controlStart = 0;
        controlEnd = 0;
    }
}
