package dev.floe.probes.crash.format;

import java.util.List;

/** Reads the reports of one tool. Rules match anywhere in a line, so unknown prefixes and glued lines do no harm. */
interface LogFormat {
    /** Keywords that are rare in ordinary output. Only text near a cue is given to the rules. */
    List<String> cues();

    List<Rule> rules();
}
