package dev.floe.cli.launch;

import java.io.PrintWriter;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command
final class OnErrorOptions {
    Optional<Supervision> supervision(String id, boolean onlyPrints, PrintWriter err) {
        return Optional.empty();
    }

    /** Adds what a job gets whose options say nothing about faults. */
    static void addDefaults(java.util.Map<String, String> variables) {}
}
