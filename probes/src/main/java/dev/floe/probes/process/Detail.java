package dev.floe.probes.process;

import dev.floe.engine.schema.ComponentSchema;
import dev.floe.engine.schema.PathDetailSchema;
import dev.floe.engine.schema.SettingSchema;
import dev.floe.engine.schema.VariableSchema;
import java.util.Set;

/** How much of a process to read. A source may give more. */
public enum Detail {
    /** All but the variables, the components and the details of paths, which are most of a state file. */
    ACTIVITY,
    /** The same with the processor time and the memory of every process. */
    LOAD,
    FULL,
    /** With all the variables of watched processes, which are asked for them. */
    VARIABLES,
    /** With the threads' stacks, which need the process's help or a debugger, and can take seconds. */
    STACKS;

    private static final Set<String> LARGE = Set.of(
            VariableSchema.TABLE.name(),
            ComponentSchema.TABLE.name(),
            SettingSchema.TABLE.name(),
            PathDetailSchema.TABLE.name());

    boolean includes(String table) {
        return (this != ACTIVITY && this != LOAD) || !LARGE.contains(table);
    }
}
