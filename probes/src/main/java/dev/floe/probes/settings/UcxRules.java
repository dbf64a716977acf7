package dev.floe.probes.settings;

import dev.floe.probes.library.LibraryProbe;
import dev.floe.probes.library.LibraryReport;
import dev.floe.probes.library.Parameter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Checks UCX's settings. UCX's own parser tries each value. */
final class UcxRules extends LibraryRules {
    private static final Pattern RDMA_DEVICE = Pattern.compile("(mlx[45]|hns|irdma|bnxt_re|qedr|hfi1)_?(bond_)?\\d+");
    private static final Pattern NUMERIC_TYPE =
            Pattern.compile("(unsigned |positive )?(integer|long|floating point).*");
    private static final Pattern NUMBER = Pattern.compile("(?i)\\s*([-+]?\\d+|0x\\p{XDigit}+|inf|auto)\\s*");
    private static final Pattern FRACTION = Pattern.compile("(?i)\\s*[-+]?(\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d+)?\\s*");

    UcxRules(LibraryProbe probe, List<Assignment> assignments) {
        super(Product.UCX, probe.installation(), probe.read(trials(assignments)));
    }

    private static String[] trials(List<Assignment> assignments) {
        return assignments.stream()
                .filter(assignment -> assignment.value() != null)
                .map(assignment -> assignment.name() + "=" + assignment.value())
                .distinct()
                .toArray(String[]::new);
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
        return List.of(unlisted(assignment, assignment.name(), "UCX_", false));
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
        for (String item : NameList.parse(value).names()) {
            String name = UcxTransports.plainName(item);
            if (!name.equals("all") && Collections.disjoint(UcxTransports.members(name), here))
                findings.addAll(checkItem(assignment, "transport", name, here, UcxTransports.names()));
        }
        return findings;
    }

    private List<Finding> devices(Assignment assignment, String value) {
        List<String> here =
                report.providers().stream().map(LibraryReport.Provider::device).toList();
        List<String> named = NameList.parse(value).names();
        Optional<String> portless =
                named.stream().filter(RDMA_DEVICE.asMatchPredicate()).findFirst();
        if (portless.isPresent() && release().isBefore("1.21")) {
            return List.of(assignment.error(
                    Check.INVALID_VALUE,
                    title() + " finds an RDMA device only with its port. Write " + portless.get() + ":1."));
        }
        return named.stream()
                .filter(device -> !device.contains("["))
                .flatMap(device -> checkItem(assignment, "device", device, here, List.of(device)).stream())
                .toList();
    }
}
