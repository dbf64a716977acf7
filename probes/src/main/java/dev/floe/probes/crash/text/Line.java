package dev.floe.probes.crash.text;

/** A line of a log. One that is {@code cut} was too long to hold, and goes on in the next. */
record Line(long number, String text, boolean cut) {}
