package dev.floe.cli.launch;

import dev.floe.probes.monitor.JobCommand;
import dev.floe.probes.monitor.MonitorBuild;
import dev.floe.probes.monitor.MpiFamily;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Changes a job's command and environment so that the monitor is loaded into its ranks, on whichever host they run. */
final class Preload {
    private static final String LD_PRELOAD = "LD_PRELOAD";
    private static final Pattern ASSIGNMENT = Pattern.compile("(?<=^|[=,;])LD_PRELOAD=[^,;]*");
    private static final Pattern HYDRA_SETS = Pattern.compile("--?g?env");
    private static final Pattern HYDRA_HOLDS_BACK = Pattern.compile("--?g?env(none|list)");
    private static final String OPEN_MPI_LIST = "mca_base_env_list";

    private static final int MAX_SCRIPT_BYTES = 1 << 16;

    private final String library;
    private final List<String> words;
    private final Map<String, String> environment;
    private final List<String> names = new ArrayList<>(List.of(LD_PRELOAD));

    private Preload(NativeCommand command, String library) {
        this.library = library;
        words = new ArrayList<>(command.words());
        environment = new LinkedHashMap<>(command.environment());
    }

    /** @param variables what the monitor is to find in its environment */
    static NativeCommand addTo(NativeCommand command, Path library, MpiFamily family, Map<String, String> variables) {
        Preload preload = new Preload(command, NativeCommand.raw(library.toString()));
        preload.environment.put(LD_PRELOAD, preload.after(preload.environment.getOrDefault(LD_PRELOAD, "")));
        variables.forEach((name, value) -> preload.environment.put(name, NativeCommand.raw(value)));
        preload.names.addAll(variables.keySet());
        preload.joinOwnPreloads();
        if (family == MpiFamily.OPEN_MPI) preload.forwardUnderOpenMpi();
        else preload.forwardUnderHydra();
        preload.forwardUnderSlurm();
        return new NativeCommand(preload.words, preload.environment);
    }

    // Last, so that the user's own tools see each call first. Two monitors would each count every call.
    private String after(String preloads) {
        return Stream.concat(
                        Stream.of(preloads.split("[ :]"))
                                .filter(other -> !other.isEmpty() && !other.endsWith(MonitorBuild.FILE_NAME)),
                        Stream.of(library))
                .collect(Collectors.joining(":"));
    }

    /** A value that the command gives its ranks would replace ours. */
    private void joinOwnPreloads() {
        for (int i = 0; i < words.size(); i++) {
            boolean isValue = i >= 2
                    && words.get(i - 1).equals(LD_PRELOAD)
                    && HYDRA_SETS.matcher(words.get(i - 2)).matches();
            // A word with spaces may be a shell's command, in which the value has no telling end.
            boolean isPlain = !words.get(i).matches("(?s).*\\s.*")
                    || (i >= 1 && words.get(i - 1).equals("-x"));
            if (isValue) words.set(i, after(words.get(i)));
            else if (isPlain) words.set(i, joined(words.get(i)));
        }
    }

    private String joined(String assignments) {
        return ASSIGNMENT
                .matcher(assignments)
                .replaceAll(found -> Matcher.quoteReplacement(
                        LD_PRELOAD + "=" + after(found.group().substring(LD_PRELOAD.length() + 1))));
    }

    // Open MPI hands other hosts only the variables that it is told to. Variables reach an mpirun in a script too.
    private void forwardUnderOpenMpi() {
        String harvested = "PMIX_MCA_pmdl_ompi_include_envars";
        environment.put(
                harvested, environment.getOrDefault(harvested, "OMPI_*,OPAL_*") + "," + String.join(",", names));
        // Version 4 has two lists, and refuses to start when both are used. The second goes with -x.
        int option = words.indexOf(OPEN_MPI_LIST);
        String own = environment.get("OMPI_MCA_" + OPEN_MPI_LIST);
        if (option >= 0 && option + 1 < words.size()) words.set(option + 1, before(words.get(option + 1)));
        else if (own != null) environment.put("OMPI_MCA_" + OPEN_MPI_LIST, before(joined(own)));
        else if (!usesListElsewhere()) environment.put("OMPI_MCA_" + OPEN_MPI_LIST + "_internal", openMpiList());
    }

    private boolean usesListElsewhere() {
        Stream<String> settings = Stream.concat(
                Stream.of(
                        environment.getOrDefault("HOME", "") + "/.openmpi/mca-params.conf",
                        "/etc/openmpi/openmpi-mca-params.conf"),
                words.stream()
                        .limit(1)
                        .flatMap(word -> JobCommand.executable(NativeCommand.text(word)).stream())
                        .map(launcher -> launcher.resolveSibling("../etc/openmpi-mca-params.conf")
                                .toString()));
        return words.stream().anyMatch(word -> word.contains(OPEN_MPI_LIST))
                || Stream.concat(settings, words.stream()).anyMatch(Preload::setsList);
    }

    /** Whether a word names a script or a parameter file that sets the list. */
    private static boolean setsList(String word) {
        try {
            Path file = Path.of(NativeCommand.text(word));
            if (!Files.isRegularFile(file) || Files.size(file) > MAX_SCRIPT_BYTES) return false;
            String text = Files.readString(file, StandardCharsets.ISO_8859_1);
            return !text.contains("\0")
                    && text.lines()
                            .anyMatch(line -> line.contains(OPEN_MPI_LIST)
                                    && !line.strip().startsWith("#"));
        } catch (IOException | InvalidPathException _) {
            return false;
        }
    }

    private String before(String list) {
        return openMpiList() + ";" + list;
    }

    // Version 4 takes a listed variable whose value has an equals sign for an assignment to some other variable.
    private String openMpiList() {
        return names.stream()
                .map(name -> {
                    String value = environment.getOrDefault(name, "");
                    return value.contains("=") && !value.contains(";") ? name + "=" + value : name;
                })
                .collect(Collectors.joining(";"));
    }

    // Hydra and Slurm hand on every variable, unless they are told not to.
    private void forwardUnderHydra() {
        for (int i = 1; i < words.size(); i++) {
            if (!HYDRA_HOLDS_BACK.matcher(words.get(i)).matches()) continue;
            boolean setsPreload = words.stream().anyMatch(word -> word.contains(library));
            for (String name : setsPreload ? names.subList(1, names.size()) : names)
                words.addAll(i, List.of("-genv", name, environment.getOrDefault(name, "")));
            return;
        }
    }

    private void forwardUnderSlurm() {
        environment.computeIfPresent("SLURM_EXPORT_ENV", (_, list) -> exported(list));
        if (words.stream().noneMatch(word -> word.endsWith("srun"))) return;
        for (int i = 1; i < words.size(); i++) {
            if (words.get(i).startsWith("--export="))
                words.set(i, "--export=" + exported(words.get(i).substring("--export=".length())));
            else if (words.get(i - 1).equals("--export")) words.set(i, exported(words.get(i)));
        }
    }

    private String exported(String list) {
        if (list.toUpperCase(Locale.ROOT).matches("ALL(,.*)?")) return list;
        return String.join(",", names) + (list.equalsIgnoreCase("NONE") ? "" : "," + list);
    }
}
