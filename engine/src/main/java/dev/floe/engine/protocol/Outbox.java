package dev.floe.engine.protocol;

import dev.floe.engine.protocol.wire.Frames;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import java.util.Objects;

/**
 * What waits to go to one peer. Short control frames go first, then requests in the order given, and last the data of
 * rendezvous and of long puts and gets, so that a small message waits only for the frames that the link already holds.
 */
public final class Outbox {
    /** Each answers a request that the peer still has pending. One that goes further counts as failed. */
    static final int MAX_CONTROL_FRAMES = 1 << 22;

    private static final int CONTROL_FIELDS = 4;
    private static final int MAX_IDLE_CONTROL_WORDS = CONTROL_FIELDS << 12;
    private static final int BULK_FRAMES_PER_PUSH = 8;

    private final Operations operations;
    private final Progress progress;
    private final Channel channel;
    private final OperationList ordered = new OperationList();
    private final OperationList bulk = new OperationList();
    private final OperationList flushing = new OperationList();
    private long[] control = new long[CONTROL_FIELDS * 4];
    private int controlStart;
    private int controlEnd;
    private boolean scheduled;
    private boolean overflowed;
    private long turns;
    long creditFrames;

    Outbox(Operations operations, Progress progress, Channel channel) {
        this.operations = operations;
        this.progress = progress;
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
    public void submit(Operation request, FrameSender sender) {
        boolean first = isClear();
        enqueue(request, sender);
        if (first && request.isPending()) push();
    }

    /** Like {@link #submit}, but sends nothing before the next poll; a {@link FrameSender} may call it. */
    public void enqueue(Operation request, FrameSender sender) {
        enqueue(request, sender, ordered);
    }

    /** Like {@link #submit} for a request of many frames, which later ones may overtake. */
    public void submitBulk(Operation request, FrameSender sender) {
        boolean first = isClear() && bulk.isEmpty();
        enqueue(request, sender, bulk);
        if (first && request.isPending()) push();
    }

    private void enqueue(Operation request, FrameSender sender, OperationList queue) {
        request.outbound = true;
        request.sender = sender;
        if (!channel.requireOpen(request)) return;
        request.show(QueueSchema.Kind.SENDING, QueueSchema.Step.LINK_FULL);
        if (!request.service.isRemoteMemory()) channel.backlog.add(request);
        queue.add(request);
        schedule();
    }

    boolean isFlushing(Operation request) {
        return flushing.equals(request.queue);
    }

    boolean hasOverflowed() {
        return overflowed;
    }

    /** Gives a request for a frame that the link holds, which is done when that has left. */
    public Operation hold(Service service, int context, long tag, long length) {
        Operation request = operations.begin(service, channel);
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

    /** Gives a matched request its turns, from the next poll on. */
    public void addBulk(Operation request, FrameSender sender) {
        request.sender = sender;
        request.show(QueueSchema.Kind.SENDING, QueueSchema.Step.TRANSFERRING);
        bulk.add(request);
        schedule();
    }

    /** Sends a frame whose payload is two words. It may overtake requests, but not other such frames. */
    public void control(int header, long word, long first, long second) {
        overflowed |= controlEnd - controlStart == MAX_CONTROL_FRAMES * CONTROL_FIELDS;
        if (overflowed || !channel.open()) return;
        if (controlEnd == control.length) {
            int used = controlEnd - controlStart;
            boolean grows = used * 2 > control.length && control.length < MAX_CONTROL_FRAMES * CONTROL_FIELDS;
            long[] moved = grows ? new long[control.length * 2] : control;
            System.arraycopy(control, controlStart, moved, 0, used);
            control = moved;
            controlStart = 0;
            controlEnd = used;
        }
        control[controlEnd++] = header;
        control[controlEnd++] = word;
        control[controlEnd++] = first;
        control[controlEnd++] = second;
        if (header == Frames.TAG_CREDIT || header == Frames.STREAM_CREDIT) creditFrames++;
        // It has no row in the queues, so only its count tells `floe why` that it is on its way.
        channel.countWritten();
        // At once, since the call that caused it may be the last for a long time.
        try {
            if (pushControl() && channel.flush()) return;
        } catch (RuntimeException _) {
            // The caller is in the middle of its work. The next poll tries again, and may end the channel.
        }
        schedule();
    }

    private void schedule() {
        channel.setBacklog(true);
        if (!scheduled) progress.schedule(this);
        scheduled = true;
    }

    /** Called by the poll loop; false takes this outbox off its list. */
    boolean staysScheduled() {
        scheduled = !(isEmpty() && channel.flush());
        return scheduled;
    }

    /** Sends what the link takes, and gives how many things happened. */
    int push() {
        long before = channel.emitted() + turns;
        int work = 0;
        try {
            work += completeFlushed();
            if (pushControl() && pushOrdered()) pushBulk();
            work += completeFlushed();
        } catch (RuntimeException e) {
            channel.breakOn(e);
        }
        if (isEmpty()) channel.setBacklog(false);
        return work + (int) (channel.emitted() + turns - before);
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
        dropControl();
        return true;
    }

    private boolean pushOrdered() {
        for (Operation request = ordered.first(); request != null; request = ordered.first()) {
            if (!giveTurn(request, ordered)) return false;
        }
        return true;
    }

    private void pushBulk() {
        for (int frames = 0; frames < BULK_FRAMES_PER_PUSH; frames++) {
            Operation request = bulk.first();
            if (request == null || !giveTurn(request, bulk)) return;
        }
    }

    /** Tells whether the link had room. */
    private boolean giveTurn(Operation request, OperationList queue) {
        FrameSender sender = Objects.requireNonNull(request.sender);
        FrameSender.Next next;
        try {
            next = sender.push(request, channel);
        } catch (RuntimeException | InternalError e) {
            request.failOn(e);
            return true;
        }
        if (next == FrameSender.Next.AGAIN) turns++;
        if (next == FrameSender.Next.AGAIN || !request.isPending()) return true;
        if (next == FrameSender.Next.ROOM) return false;
        queue.remove(request);
        if (next == FrameSender.Next.PARKED) {
            sender.park(request);
        } else {
            request.started = true;
            if (next == FrameSender.Next.FLUSH) flushing.add(request);
        }
        return true;
    }

    void dropControl() {
        if (control.length > MAX_IDLE_CONTROL_WORDS) control = new long[MAX_IDLE_CONTROL_WORDS];
        controlStart = 0;
        controlEnd = 0;
    }
}
