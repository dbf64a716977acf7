package dev.floe.testing.contract;

import dev.floe.engine.Floe;
import dev.floe.engine.Job;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * What every transport must do. Each public static method of the listed classes is a scenario for any number of ranks.
 * As a program it runs them all in its job.
 */
public final class Contract {
    private static final List<Class<?>> PARTS = List.of(
            TagContract.class,
            MessageContract.class,
            StreamContract.class,
            RemoteMemoryContract.class,
            GroupContract.class);

    private Contract() {}

    public record Scenario(Method method) {
        /** It ends with a barrier. */
        public void run(Party party) {
            try {
                method.invoke(null, party);
            } catch (InvocationTargetException | IllegalAccessException e) {
                throw new AssertionError(this + ": " + e.getCause(), e.getCause());
            }
            party.group().barrier();
        }

        @Override
        public String toString() {
            return method.getName();
        }
    }

    public static List<Scenario> scenarios() {
        return PARTS.stream()
                .flatMap(part -> Arrays.stream(part.getDeclaredMethods()))
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .sorted(Comparator.comparing(Method::getName))
                .map(Scenario::new)
                .toList();
    }

    /** For a job that takes long to start. */
    public static void runAll(Party party) {
        scenarios().forEach(scenario -> scenario.run(party));
    }

    public static void main(String[] arguments) {
        try (Job job = Floe.join()) {
            Party party = new Party(job, job.worker());
            runAll(party);
            System.out.println("kept the contract on " + party.toNext().transport());
        }
    }
}
