package dev.floe.probes.crash.cause;

/** What a general rule makes of a crash, with the words of the log that it rests on. */
public record Hint(String rule, String evidence, String advice) {}
