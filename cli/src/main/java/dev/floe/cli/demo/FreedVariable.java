package dev.floe.cli.demo;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import dev.floe.engine.tool.ControlVariable;
import dev.floe.engine.tool.Tools;

/** Closes the tool interface and a job in both orders, and then reads a variable of a component that has closed. */
final class FreedVariable {
    private static final String NAME = "transport_shm_ring_size";

    private FreedVariable() {}

    public static void main(String[] arguments) {
        Tools early = Floe.tools();
        Job first = Floe.join();
        String value = early.controlVariable(NAME).read();
        early.close();
        first.close();
        System.out.println("Closed the tool interface, then the job. " + NAME + " was " + value + ".");

        try (Tools late = Floe.tools()) {
            Job second = Floe.join();
            ControlVariable ringSize = late.controlVariable(NAME);
            second.close();
            System.out.println("Closed the job first. The value outlives its component: " + ringSize.lastValue() + ".");

            System.out.println(ringSize.read()); // The mistake: the handle's component has closed.
        }
    }
}
