package dev.floe.probes.library;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How a library was configured. UCX and Open MPI compile this into their tools alone, so those are run. */
public final class BuildFacts {
    private static final Pattern UCX_LINE =
            Pattern.compile("#define (\\w+) *(.*)|# ((?i:configured with)):? (.*)|# (Git branch) (.*)");
    private static final Pattern LABELLED = Pattern.compile(" *(\\S.*?): +(.*)");
    private static final Pattern PATH = Pattern.compile("path:(\\w+):(.*)");

    private BuildFacts() {}

    /** What {@code ucx_info -v -b} or {@code ompi_info --config} prints. Throws if the installation lacks the tool. */
    public static Map<String, String> configuration(Installation installation) {
        return switch (installation.library()) {
            case UCX -> facts(installation, UCX_LINE, "ucx_info", "-v", "-b");
            case OMPI -> facts(installation, LABELLED, "ompi_info", "--config");
            case MPICH, OFI -> Map.of();
        };
    }

    /** Open MPI's folders, such as {@code sysconfdir}. */
    public static Map<String, String> paths(Installation openMpi) {
        return facts(openMpi, PATH, "ompi_info", "--path", "all", "--parsable");
    }

    private static Map<String, String> facts(
            Installation installation, Pattern form, String name, String... arguments) {
        Path tool = installation.prefix().resolve("bin").resolve(name);
        if (!Files.isExecutable(tool)) {
            throw new FloeException(
                    "only " + name + " knows how " + installation.library().title()
                            + " was configured, and there is no " + tool + ". Install the library's tools.");
        }
        List<String> lines;
        try {
            lines = new Program(tool).run(arguments);
        } catch (IOException e) {
            throw new FloeException("cannot run " + tool + ": " + e.getMessage(), e);
        }

        Map<String, String> facts = new LinkedHashMap<>();
        for (String line : lines) {
            Matcher fact = form.matcher(line);
            if (!fact.matches()) continue;
            int label = 1;
            while (fact.group(label) == null) label += 2;
            facts.put(fact.group(label), fact.group(label + 1).strip());
        }
        // A complaint of the loader has the form of one fact.
        if (facts.size() < 2) throw new FloeException(tool + " failed: " + String.join("; ", lines));
        return facts;
    }
}
