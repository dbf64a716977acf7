package dev.floe.engine.event;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Recording;

/**
 * The switches that guard every event. Loading one event class costs over 100 ms, so code must not touch any other class
 * of events unless its switch is set.
 */
public final class Events {
    /** The first messages of a flow are all sampled, so that even a quiet job's clocks can be aligned. */
    public static final int FIRST_SAMPLES = 16;

    private static final int SAMPLE_BITS = 12;
    public static final int SAMPLE_INTERVAL = 1 << SAMPLE_BITS;

    /** Whether any recording runs, whoever started it. */
    public static volatile boolean on;
    /** Whether a recording wants an event for every message, remote access or rendezvous. */
    public static volatile boolean everyMessage;

    public static volatile boolean collectives;

    // One test then serves for both kinds of recording, since with 0 every message passes it.
    private static volatile long wantedMask = SAMPLE_INTERVAL - 1;
    static final List<Runnable> TRAFFIC_SAMPLERS = new CopyOnWriteArrayList<>();

    private Events() {}

    /** Follows the process's recordings from now on. It does not start JFR. */
    public static void install() {
        FlightRecorder.addListener(new FlightRecorderListener() {
            @Override
            public void recorderInitialized(FlightRecorder recorder) {
                EventTypes.register();
                EventTypes.follow();
            }

            @Override
            public void recordingStateChanged(Recording recording) {
                EventTypes.follow();
                Recorder.stateChanged(recording);
            }
        });
    }

    /** Says again whose recording this is, after the process has joined a job. */
    public static void identify() {
        if (on) PeriodicEvents.process();
    }

    /** Has an action emit {@link MessageEvents#traffic} whenever a recording asks for the totals. */
    public static void onTrafficSample(Runnable sampler) {
        TRAFFIC_SAMPLERS.add(sampler);
    }

    static void setEveryMessage(boolean wanted) {
        everyMessage = wanted;
        wantedMask = wanted ? 0 : SAMPLE_INTERVAL - 1;
    }

    /** Whether a flow's message with this number, counted from 1, is recorded. */
    public static boolean wants(long sequence) {
        return on && passes(sequence, wantedMask);
    }

    static boolean isSample(long sequence) {
        return passes(sequence, SAMPLE_INTERVAL - 1);
    }

    // Both ends choose the same messages. The place within each interval moves, so that no pattern of sizes hides.
    private static boolean passes(long sequence, long mask) {
        return ((sequence ^ sequence >>> SAMPLE_BITS) & mask) == 0 || sequence <= FIRST_SAMPLES;
    }
}
