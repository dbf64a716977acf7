package dev.floe.probes.process;

/** How much of a process to read. A source may give more. */
public enum Detail {
    /** All but the variables and components, which are most of a state file. */
    ACTIVITY,
    FULL,
    /** With the threads' stacks, which need the process's help or a debugger, and can take seconds. */
    STACKS
}
