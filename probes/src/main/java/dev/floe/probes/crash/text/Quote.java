package dev.floe.probes.crash.text;

/** A line of a log, without its prefixes. */
public record Quote(String log, long line, String text) {
    public String location() {
        return log + ":" + line;
    }
}
