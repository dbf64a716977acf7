package dev.floe.cli.demo;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.schema.ChoiceColumn;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The demos that have a name. Each is a program and its settings; none knows what Floe will say of it. */
enum Demo {
    POOL_OVERRUN(
            PoolOverrun.class,
            1,
            Course.FAILS,
            "Zeros run past a pool element and wipe its neighbour's owner pointer.",
            "memory_guard",
            "canary"),
    HOOK_RECURSION(
            HookRecursion.class,
            1,
            Course.FAILS,
            "A release hook calls \"the original free\", which is the hook again."),
    FREED_VARIABLE(FreedVariable.class, 1, Course.FAILS, "A tool reads a variable whose component has closed."),
    STALE_CACHE(StaleCache.class, 1, Course.FAILS, "A registration cache is closed twice, and then used."),
    BAD_UNPACK(BadUnpack.class, 2, Course.FAILS, "A struct type would unpack a field to address 0x5."),
    ACCESS_ERROR(
            AccessError.class,
            2,
            Course.FAILS,
            "A get targets local memory that it may not write.",
            "fault_on_request",
            "access"),
    LEAK(
            Leak.class,
            1,
            Course.FAILS,
            "Requests and regions are left open at the close.",
            "memory_guard",
            "paranoid",
            "memory_leaks",
            "strict"),
    NATIVE_CRASH(NativeCrash.class, 1, Course.FAILS, "A downcall gives C a null pointer, and segfaults."),
    DEADLOCK(Deadlock.class, 3, Course.HANGS, "Every rank of a ring sends 1 MiB before it receives."),
    TAG_MISMATCH(TagMismatch.class, 2, Course.HANGS, "A message has tag 7, and its receive asks for tag 8."),
    MPI_HANG(MpiHang.class, 3, Course.HANGS_IN_MPI, "A C program on the machine's MPI gets its tags out of step."),
    GC_STALL(GcStall.class, 2, Course.STALLS, "One rank collects its heap while the other waits for an answer.");

    /** How the job goes, which decides the tool that is turned on it. */
    enum Course {
        FAILS,
        HANGS,
        HANGS_IN_MPI,
        STALLS
    }

    final Class<?> program;
    final int ranks;
    final Course course;
    final String mistake;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> namesAndValues;

    Demo(Class<?> program, int ranks, Course course, String mistake, String... namesAndValues) {
        this.program = program;
        this.ranks = ranks;
        this.course = course;
        this.mistake = mistake;
        this.namesAndValues = List.of(namesAndValues);
    }

    /** A new map of the variables that the demo sets. */
    Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.size(); i += 2)
            settings.put(namesAndValues.get(i), namesAndValues.get(i + 1));
        return settings;
    }

    String label() {
        return ChoiceColumn.label(this);
    }

    static List<String> labels() {
        return Arrays.stream(values()).map(Demo::label).toList();
    }

    static Demo named(String name) {
        int index = labels().indexOf(name.strip().toLowerCase(Locale.ROOT).replace('_', '-'));
        if (index >= 0) return values()[index];
        throw new FloeException("there is no demo '" + name + "'. The demos are " + String.join(", ", labels()) + ".");
    }
}
