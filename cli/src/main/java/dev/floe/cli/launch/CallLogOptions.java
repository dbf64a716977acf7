package dev.floe.cli.launch;

import java.io.PrintWriter;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command
final class CallLogOptions {
    Optional<Supervision> supervision(String id, boolean onlyPrints, PrintWriter err) {
        return Optional.empty();
    }
}
