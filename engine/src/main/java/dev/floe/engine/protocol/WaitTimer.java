package dev.floe.engine.protocol;

import dev.floe.engine.event.WaitEvent;
import dev.floe.engine.schema.ChoiceColumn;
import dev.floe.engine.schema.QueueSchema;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Times waits for a recording, one after another, and finds the step in which each spent most of its time. */
public final class WaitTimer {
    private static final QueueSchema.Step[] STEPS = QueueSchema.Step.values();

    private final WaitEvent event = new WaitEvent();
    private final long[] nanosByStep = new long[STEPS.length];
    private int step;
    private long stepSince;
    private @Nullable Operation timed;

    /** Does nothing while a wait is being timed. */
    public void begin(Operation request) {
        if (timed != null) return;
        timed = request;
        request.timer = this;
        Arrays.fill(nanosByStep, 0);
        step = request.row == 0 ? QueueSchema.Step.UNMATCHED.ordinal() : request.step;
        stepSince = System.nanoTime();
        event.begin();
    }

    void enter(int nextStep) {
        long now = System.nanoTime();
        nanosByStep[step] += now - stepSince;
        step = nextStep;
        stepSince = now;
    }

    /** Does nothing unless a wait is being timed. */
    public void end() {
        Operation request = timed;
        if (request == null) return;
        timed = null;
        request.timer = null;
        event.end();
        if (event.shouldCommit()) commit(request);
    }

    private void commit(Operation request) {
        enter(step);
        int longest = 0;
        for (int i = 1; i < STEPS.length; i++) {
            if (nanosByStep[i] > nanosByStep[longest]) longest = i;
        }
        Channel channel = request.channel;
        event.setOperation(
                request.describe(),
                ChoiceColumn.label(request.service),
                request.outbound,
                ChoiceColumn.label(STEPS[longest]));
        event.setMessage(
                request.peer,
                channel == null ? 0 : channel.connection(),
                request.context,
                request.tag,
                request.outbound ? request.length : request.position);
        event.commit();
    }
}
