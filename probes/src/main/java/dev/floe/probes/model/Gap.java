package dev.floe.probes.model;

/**
 * Something that could not be read.
 *
 * @param host the host that did not answer or that holds the file; empty for this host
 * @param file the state file that was unreadable; empty when the whole host did not answer
 */
public record Gap(String host, String file, String problem) {
    public boolean isWholeHost() {
        return file.isEmpty();
    }

    public String describe() {
        if (isWholeHost()) return "host " + host + " did not answer: " + problem;
        return host.isEmpty() ? problem : host + ": " + problem;
    }
}
