package dev.floe.cli.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.os.CFunction;
import dev.floe.testing.Child;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Runs jobs in turns of a tenth of a second, with the others stopped. A machine whose speed changes from one second to the
 * next then treats them all alike.
 */
final class Turns {
    private static final CFunction KILL = CFunction.libc("kill");
    private static final int SIGCONT = 18;
    private static final int SIGSTOP = 19;
    private static final Duration TURN = Duration.ofMillis(100);

    private static final Duration DEADLINE = Duration.ofHours(1);

    private final ProcessBuilder builder;
    private Child child;
    private List<ProcessHandle> processes = List.of();
    private long nanos;

    private Turns(ProcessBuilder builder) {
        this.builder = builder;
    }

    /** Gives the milliseconds for which each job has run, and hands each result to the check. The job at {@code first} begins. */
    static double[] millis(List<ProcessBuilder> builders, int first, Consumer<Child.Result> check)
            throws InterruptedException {
        List<Turns> jobs = builders.stream().map(Turns::new).toList();
        try {
            Queue<Turns> unfinished = new ArrayDeque<>(jobs);
            for (int i = 0; i < first; i++) unfinished.add(unfinished.remove());
            while (!unfinished.isEmpty()) {
                Turns job = unfinished.remove();
                if (job.endsInItsTurn()) check.accept(job.child.finish());
                else unfinished.add(job);
            }
        } finally {
            jobs.stream().map(job -> job.child).filter(Objects::nonNull).forEach(Child::close);
        }
        return jobs.stream().mapToDouble(job -> job.nanos / 1e6).toArray();
    }

    private boolean endsInItsTurn() throws InterruptedException {
        long start = System.nanoTime();
        if (child == null) {
            child = Child.start(builder);
            processes = List.of(child.process().toHandle());
        }
        signal(SIGCONT);
        boolean ended = child.process().waitFor(TURN);
        if (!ended) signal(SIGSTOP);
        nanos += System.nanoTime() - start;
        if (ended) return true;
        assertThat(Duration.ofNanos(nanos))
                .as("still running: %s", builder.command())
                .isLessThan(DEADLINE);
        // Finding its processes takes milliseconds, so that happens between the turns.
        processes = Stream.concat(processes.stream(), child.process().descendants())
                .filter(ProcessHandle::isAlive)
                .distinct()
                .toList();
        signal(SIGSTOP);
        return false;
    }

    private void signal(int number) {
        for (ProcessHandle process : processes) KILL.callInt(process.pid(), number);
    }
}
