package example;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;

/** Stays in its job until its input ends. */
public final class Waiter {
    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            IO.println("joined as rank " + job.rank());
            IO.readln();
        }
    }
}
