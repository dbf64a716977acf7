package dev.floe.probes.settings;

import dev.floe.probes.library.Installation;
import dev.floe.probes.library.LibraryProbe;
import dev.floe.probes.library.LibraryReport;
import dev.floe.probes.library.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Checks UCX's settings. UCX's own parser tries each value. */
final class UcxRules extends LibraryRules {
    private static final String OPTIONAL_PARTS =
            "IB RC RC_VERBS RC_MLX5 DC DC_MLX5 UD UD_VERBS UD_MLX5 SRD GGA RDMA_CM CUDA "
                    + "CUDA_COPY CUDA_IPC GDR_COPY ROCM ZE GAUDI KNEM XPMEM CMA UGNI STATS MEMTRACK PROFILE VFS";
    private static final List<String> TRANSPORTS =
            List.of(("rc rc_v rc_x rc_verbs rc_mlx5 rc_gda ud ud_v ud_x ud_verbs ud_mlx5 dc dc_x "
                            + "dc_mlx5 ib srd gga gga_mlx5 cuda cuda_copy cuda_ipc gdr_copy rocm rocm_copy rocm_ipc rocm_gdr ze ze_copy ze_ipc "
                            + "gaudi ugni ugni_rdma ugni_smsg ugni_udt knem xpmem cma posix sysv mm sm shm tcp self")
                    .split(" "));
    private static final Map<String, Pattern> ALIASES = Map.of(
            "mm", Pattern.compile("posix|sysv|xpmem"),
            "sm", Pattern.compile("posix|sysv|xpmem|knem|cma"),
            "shm", Pattern.compile("posix|sysv|xpmem|knem|cma"),
            "ib", Pattern.compile("(rc|ud|dc)_.*|srd"),
            "rc_v", Pattern.compile("rc_verbs"),
            "rc_x", Pattern.compile("rc_mlx5"),
            "ud_v", Pattern.compile("ud_verbs"),
            "ud_x", Pattern.compile("ud_mlx5"),
            "dc_x", Pattern.compile("dc_mlx5"));
    private static final Pattern NUMERIC_TYPE =
            Pattern.compile("(unsigned |positive )?(integer|long|floating point).*");
    private static final Pattern NUMBER = Pattern.compile("(?i)\\s*([-+]?\\d+|0x\\p{XDigit}+|inf|auto)\\s*");
    private static final Pattern FRACTION = Pattern.compile("(?i)\\s*[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?\\s*");

    UcxRules(Installation installation, LibraryProbe probe, List<Assignment> assignments) {
        super(installation, probe.readWith(Map.of(), trials(assignments)));
    }

    private static List<String> trials(List<Assignment> assignments) {
        return assignments.stream()
                .filter(assignment -> assignment.value() != null)
                .map(assignment -> assignment.name() + "=" + assignment.value())
                .distinct()
                .toList();
    }

    @Override
    public List<String> generalNames(String name) {
        Parameter variable = byName.get(name);
        if (variable == null) return List.of();
        return variable.synonyms()
                .subList(
                        variable.synonyms().indexOf(name) + 1,
                        variable.synonyms().size());
    }

    @Override
    List<Finding> checkUnlisted(Assignment assignment) {
        return List.of(absentPart(assignment, "UCX_", OPTIONAL_PARTS)
                .orElseGet(() -> assignment.unknown(nearest(assignment.name(), "UCX_"))));
    }

    @Override
    List<Finding> checkValue(Assignment assignment, String value, Parameter variable) {
        if (variable.deprecated()) return List.of();
        String reading = report.readings().get(assignment.name() + "=" + value);
        if (reading == null)
            return rejected(assignment, "It expects " + variable.type().replaceFirst("\\.$", "") + ".");
        if (NUMERIC_TYPE.matcher(variable.type()).matches() && isMisread(value, reading, variable.type())) {
            return misread(assignment, reading, "It expects " + variable.type() + ".");
        }
        if (value.equals("all")) return List.of();
        if (assignment.name().equals("UCX_TLS")) return transports(assignment, value);
        return assignment.name().equals("UCX_NET_DEVICES") ? devices(assignment, value) : List.of();
    }

    private static boolean isMisread(String value, String reading, String type) {
        if (type.contains("floating") && FRACTION.matcher(value).matches()) return false;
        if (!NUMBER.matcher(value).matches()) return true;
        return value.matches("\\d+")
                && reading.matches("-?\\d+")
                && !value.replaceFirst("^0+(?=.)", "").equals(reading);
    }

    private List<Finding> transports(Assignment assignment, String value) {
        Set<String> here = new TreeSet<>();
        report.providers().forEach(transport -> here.add(transport.name()));
        List<Finding> findings = new ArrayList<>();
        for (String item : items(value)) {
            String name = item.replaceFirst("^\\\\", "").replaceFirst(":aux$", "");
            Pattern members = ALIASES.getOrDefault(name, Pattern.compile(Pattern.quote(name) + "_.*"));
            if (here.stream().noneMatch(members.asMatchPredicate()))
                findings.addAll(checkItem(assignment, "transport", name, here, TRANSPORTS));
        }
        return findings;
    }

    private List<Finding> devices(Assignment assignment, String value) {
        List<String> here =
                report.providers().stream().map(LibraryReport.Provider::device).toList();
        return items(value).stream()
                .filter(device -> !device.contains("["))
                .flatMap(device -> checkItem(assignment, "device", device, here, List.of(device)).stream())
                .toList();
    }
}
