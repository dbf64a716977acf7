package dev.floe.engine.protocol;

import dev.floe.engine.api.Messenger;
import dev.floe.engine.api.Request;
import dev.floe.engine.os.CallSite;
import dev.floe.engine.os.Clock;
import dev.floe.engine.schema.OldRequestSchema;
import dev.floe.engine.schema.OldRequestSchema.Holder;
import dev.floe.engine.schema.QueueSchema;
import dev.floe.engine.schema.Service;
import dev.floe.engine.state.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills {@link OldRequestSchema}'s table, a little in each tick. Callers hold the worker's lock. */
public final class OldRequests {
    private static final Table TABLE = new Table(OldRequestSchema.TABLE, 2048);
    private static final QueueSchema.Step[] STEPS = QueueSchema.Step.values();
    private static final long OLD_MILLIS = 1000;
    private static final int MAX_LISTED = 512;
    private static final int SLOTS_PER_TICK = 256;
    private static final int SAMPLES_PER_TICK = 2;
    // Telling a future from another callback is a call into the JVM.
    private static final int MAX_CALLBACKS_SEEN = 16;
    private static final int MAX_SAMPLES = 128;
    private static final int MAX_PROBES = 16;

    /** The stack of one use of a request. It is decoded only if the request grows old. */
    private record Sample(Operation request, int generation, long at, Throwable stack) {}

    /** Probes that have found nothing, one after another. */
    private static final class FailingProbe {
        int peer;
        int context;
        long tag;
        long since;
        long lastAt;
        long row;
    }

    private final int worker;
    private final QueueRows queueRows;
    private final ArrayDeque<Sample> samples = new ArrayDeque<>();
    private final List<FailingProbe> probes = new ArrayList<>();
    private int samplesLeft = SAMPLES_PER_TICK;
    private int callbacksSeen;
    private int listed;
    private int cursor;

    // Generations count up, so two of them with their times tell a request's age, and no request needs a time of its
    // own.
    private int oldGeneration;
    private long oldAt;
    private int markedGeneration;
    private long markedAt = Clock.coarseMillis();

    OldRequests(int worker, QueueRows queueRows) {
        this.worker = worker;
        this.queueRows = queueRows;
    }

    void sample(Operation request, int generation) {
        if (samplesLeft == 0 || samples.size() == MAX_SAMPLES) return;
        samplesLeft--;
        samples.addLast(new Sample(request, generation, Clock.coarseMillis(), new Throwable()));
    }

    void noteCallback(Operation request) {
        if (request.oldRow != 0) refresh(request);
        else if (samplesLeft > 0 && ++callbacksSeen <= MAX_CALLBACKS_SEEN && leavesNoWait(request))
            sample(request, request.generation());
    }

    // A future is garbage anyway. Of the other callbacks, only a client's may wait for a reply that never comes.
    private static boolean leavesNoWait(Operation request) {
        return holderOf(request) == Holder.FUTURE
                || (!request.outbound && request.channel != null && request.channel.isDialled());
    }

    private static Holder holderOf(Operation request) {
        Request.Callback callback = callbackOf(request);
        if (callback == null) return Holder.PROGRAM;
        return callback.getClass().getNestHost() == Request.class ? Holder.FUTURE : Holder.CALLBACK;
    }

    private static Request.@Nullable Callback callbackOf(Operation request) {
        return request.callback instanceof RequestChain.Part part ? part.whole().callback : request.callback;
    }

    void sweep(List<@Nullable Operation> slots, int generation) {
        long now = Clock.coarseMillis();
        samplesLeft = SAMPLES_PER_TICK;
        callbacksSeen = 0;
        while (!samples.isEmpty() && now - samples.getFirst().at >= OLD_MILLIS) list(samples.removeFirst());
        if (now - markedAt >= OLD_MILLIS) {
            oldGeneration = markedGeneration;
            oldAt = markedAt;
            markedGeneration = generation;
            markedAt = now;
        }
        for (int left = Math.min(SLOTS_PER_TICK, slots.size()); left > 0 && listed < MAX_LISTED; left--) {
            cursor = (cursor + 1) % slots.size();
            Operation request = slots.get(cursor);
            // The mask allows for generations that start again at 1.
            if (request != null && ((oldGeneration - request.generation()) & Integer.MAX_VALUE) < 1 << 30 && oldAt != 0)
                list(request, oldAt, "");
        }
    }

    private void list(Sample sample) {
        if (sample.request.generation() != sample.generation || sample.request.isFree()) return;
        // A part of a chain is started by whatever call happens to drive the worker.
        if (sample.request.callback instanceof RequestChain.Part) return;
        Operation request = RequestChain.shownFor(sample.request);
        String site = CallSite.of(sample.stack.getStackTrace()).withCallers();
        if (request.oldRow == 0) {
            if (listed < 2 * MAX_LISTED) list(request, sample.at, site);
        } else {
            Table.edit(request.oldRow);
            OldRequestSchema.SITE.set(request.oldRow, site);
            Table.publish(request.oldRow);
        }
    }

    /** Lists the request of a stalled wait if the queues had no room for it. */
    public void listAwaited(Operation request, long since) {
        if (request.isPending() && request.row != 0 && queueRows.sinceOr(request.row, 0) == 0) list(request, since, "");
    }

    private void list(Operation request, long since, String site) {
        // A pending request that has shown no step would be listed with a wrong one.
        if (request.isFree() || request.oldRow != 0 || (request.isPending() && request.row == 0)) return;
        listed++;
        long row =
                begin(request.id(), request.context, request.tag, request.mask, queueRows.sinceOr(request.row, since));
        OldRequestSchema.KIND.set(row, request.outbound ? QueueSchema.Kind.SENDING : QueueSchema.Kind.POSTED);
        OldRequestSchema.SERVICE.set(row, request.service);
        OldRequestSchema.BYTES.set(row, request.length);
        OldRequestSchema.DONE.set(row, request.isPending() ? 0 : 1);
        Request.Callback callback = callbackOf(request);
        boolean namesClass = site.isEmpty() && callback != null && holderOf(request) == Holder.CALLBACK;
        OldRequestSchema.SITE.set(
                row,
                namesClass && callback != null
                        ? callback.getClass().getNestHost().getName()
                        : site);
        request.oldRow = row;
        refresh(request);
        Table.publish(row);
    }

    private long begin(long id, int context, long tag, long mask, long since) {
        long row = TABLE.begin();
        OldRequestSchema.WORKER.set(row, worker);
        OldRequestSchema.ID.set(row, id);
        OldRequestSchema.CONTEXT.set(row, context);
        OldRequestSchema.TAG.set(row, tag);
        OldRequestSchema.MASK.set(row, mask);
        OldRequestSchema.SINCE.set(row, since);
        return row;
    }

    static void refresh(Operation request) {
        OldRequestSchema.PEER.set(request.oldRow, request.peer);
        OldRequestSchema.STEP.set(request.oldRow, STEPS[request.step]);
        OldRequestSchema.HOLDER.set(request.oldRow, holderOf(request));
    }

    /** A thread-safe worker is always driven, so only this shows that its program polls. */
    static void noteTested(Operation request) {
        long row = RequestChain.shownFor(request).oldRow;
        if (row != 0) OldRequestSchema.CHECKED_AT.set(row, Clock.coarseMillis());
    }

    static void markDone(Operation request) {
        refresh(request);
        OldRequestSchema.DONE.set(request.oldRow, 1);
    }

    void remove(Operation request) {
        TABLE.free(request.oldRow);
        request.oldRow = 0;
        listed--;
    }

    /** Takes note of a probe that does not wait. One that keeps failing is listed like a receive. */
    public void noteProbe(int peer, int context, long tag, boolean found) {
        long now = Clock.coarseMillis();
        FailingProbe probe = probeFor(peer, context, tag, now);
        if (probe == null) return;
        if (found || now - probe.lastAt > OLD_MILLIS) restart(probe, now);
        probe.lastAt = now;
        if (probe.row == 0 && now - probe.since >= OLD_MILLIS) list(probe);
        if (probe.row != 0) OldRequestSchema.CHECKED_AT.set(probe.row, now);
    }

    /** Whether {@link #noteProbe} has listed such a probe, and it still goes on. */
    public boolean listsProbe(int peer, int context, long tag) {
        FailingProbe probe = probeFor(peer, context, tag, Clock.coarseMillis());
        return probe != null && probe.row != 0 && Clock.coarseMillis() - probe.lastAt <= OLD_MILLIS;
    }

    private @Nullable FailingProbe probeFor(int peer, int context, long tag, long now) {
        FailingProbe unused = null;
        for (int i = 0; i < probes.size(); i++) {
            FailingProbe probe = probes.get(i);
            if (probe.peer == peer && probe.context == context && probe.tag == tag) return probe;
            if (now - probe.lastAt > OLD_MILLIS) unused = probe;
        }
        if (unused == null) {
            if (probes.size() == MAX_PROBES) return null;
            unused = new FailingProbe();
            probes.add(unused);
        }
        unused.peer = peer;
        unused.context = context;
        unused.tag = tag;
        return unused;
    }

    private static void restart(FailingProbe probe, long now) {
        if (probe.row != 0) TABLE.free(probe.row);
        probe.row = 0;
        probe.since = now;
    }

    private void list(FailingProbe probe) {
        long mask = probe.tag == Messenger.ANY_TAG ? 0 : -1;
        probe.row = begin(-1L - probes.indexOf(probe), probe.context, probe.tag, mask, probe.since);
        OldRequestSchema.PEER.set(probe.row, probe.peer);
        OldRequestSchema.KIND.set(probe.row, QueueSchema.Kind.POSTED);
        OldRequestSchema.SERVICE.set(probe.row, Service.TAG);
        OldRequestSchema.STEP.set(probe.row, QueueSchema.Step.UNMATCHED);
        OldRequestSchema.HOLDER.set(probe.row, Holder.PROBE);
        OldRequestSchema.SITE.set(probe.row, CallSite.captureWithCallers().withCallers());
        Table.publish(probe.row);
    }

    void close() {
        for (FailingProbe probe : probes) restart(probe, 0);
        samples.clear();
    }
}
