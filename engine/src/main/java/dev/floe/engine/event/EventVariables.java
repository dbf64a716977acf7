package dev.floe.engine.event;

import dev.floe.engine.variable.Variable;

/** The settings of the recording that a process takes from its start. */
public final class EventVariables {
    public static final Variable<String> DIRECTORY = Variable.text("record_directory", "")
            .level(2)
            .help("The folder into which each rank writes a JFR recording of its whole run. Empty records nothing.")
            .declare();

    public static final Variable<Profile> PROFILE = Variable.choice("record_profile", "default", Profile.class)
            .level(2)
            .help(
                    "What that recording holds: default has lifecycle, counters and slow waits; trace adds every message.")
            .declare();

    public static final Variable<Long> MAX_SIZE = Variable.size("record_max_size", "256m")
            .range("1m", "inf")
            .level(3)
            .help(
                    "How much of that recording each rank keeps. JFR drops the oldest events first, in chunks of about 12 MiB.")
            .declare();

    private EventVariables() {}
}
