package dev.floe.cli.inspect;

import dev.floe.probes.process.Hosts;
import dev.floe.probes.process.RemoteShell;
import dev.floe.probes.process.RemoteSource;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name other hosts, and say how to reach them. */
final class HostOptions {
    @Option(
            names = "--hosts",
            paramLabel = "LIST",
            description = "Read these hosts instead of this one: a,b or node[01-04], or a host file.")
    List<String> lists = new ArrayList<>();

    @Option(names = "--hostfile", paramLabel = "FILE", description = "Read the hosts that this file names.")
    @Nullable
    Path file;

    @Option(
            names = "--remote-shell",
            paramLabel = "COMMAND",
            description = "What runs a command on a host. By default, ssh.")
    String shell = "ssh";

    @Option(
            names = "--remote-floe",
            paramLabel = "PATH",
            description = "Where floe is on the hosts. By default, where it is here.")
    String floe = System.getProperty("floe.launcher", "floe");

    @Option(
            names = "--host-timeout",
            paramLabel = "TIME",
            description = "How long a host may take to answer. By default, 10s.")
    Duration timeout = Duration.ofSeconds(10);

    boolean namesHosts() {
        return !lists.isEmpty() || file != null;
    }

    RemoteSource source(@Nullable Path folder) {
        Set<String> hosts = new LinkedHashSet<>();
        for (String list : lists) {
            boolean isFile = list.contains("/") || (list.matches("[\\w.-]+") && Files.isRegularFile(Path.of(list)));
            hosts.addAll(isFile ? Hosts.read(Path.of(list)) : Hosts.parse(list));
        }
        if (file != null) hosts.addAll(Hosts.read(file));
        return source(List.copyOf(hosts), folder);
    }

    RemoteSource source(List<String> hosts, @Nullable Path folder) {
        List<String> options = folder == null ? List.of() : List.of("--state-dir", folder.toString());
        Duration longest = Duration.ofDays(1);
        return new RemoteSource(
                hosts,
                new RemoteShell(
                        RemoteShell.words(shell), floe, options, timeout.compareTo(longest) < 0 ? timeout : longest));
    }
}
