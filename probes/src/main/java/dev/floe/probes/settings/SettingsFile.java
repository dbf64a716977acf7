package dev.floe.probes.settings;

import dev.floe.engine.variable.ParameterFile;
import dev.floe.probes.settings.Assignment.Layer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A file of {@code name = value} lines, read with the habits of the product that it is for. */
record SettingsFile(Path file, Product product, Layer layer) {
    private static final Pattern BLOCK_COMMENT = Pattern.compile("(?ms)^\\h*/\\*.*?\\*/");
    private static final Pattern SECTION = Pattern.compile("\\[.*\\]");
    private static final Pattern CONDITION = Pattern.compile("(CPU vendor|CPU model|Product name)\\s*=.*");

    void read(String text, Assignments gathered) {
        String visible = product != Product.OMPI
                ? text
                : BLOCK_COMMENT
                        .matcher(text)
                        .replaceAll(comment -> comment.group().replaceAll("[^\n]", ""));
        List<String> lines = visible.lines().map(String::strip).toList();
        boolean forOtherHosts = false;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            Place place = new Place(file.toString(), i + 1);
            if (product == Product.UCX
                    && (SECTION.matcher(line).matches()
                            || CONDITION.matcher(line).matches())) {
                forOtherHosts = CONDITION.matcher(line).matches();
                continue;
            }
            ParameterFile parsed = ParameterFile.parse(line);
            parsed.mistakes()
                    .forEach(mistake -> gathered.findings.add(
                            Finding.unreadable(place, "Cannot read this line: " + mistake.reason() + ".")));
            Optional<Assignment> assignment =
                    parsed.entries().stream().findFirst().flatMap(entry -> assignment(entry, line, place));
            if (!forOtherHosts) assignment.ifPresent(gathered::addAmbient);
            else if (layer != Layer.SYSTEM_FILE) assignment.ifPresent(gathered.all::add);
        }
    }

    private Optional<Assignment> assignment(ParameterFile.Entry entry, String line, Place place) {
        String name = entry.name();
        boolean isConfiguration = file.toString().endsWith(".conf");
        if (!isConfiguration && name.matches("[A-Z][A-Z0-9]*(_\\w*)?") && !FloeRules.hasFrameworkOf(name)) {
            // A saved environment, or a file for 'docker --env-file'.
            return Assignment.ofEnvironment(name, entry.value(), layer, place);
        }
        // Floe drops quotes and a trailing comment. Open MPI keeps both, and UCX drops only a comment after " ;".
        String raw = line.substring(line.indexOf('=') + 1).strip();
        String value = switch (product) {
            case OMPI -> raw;
            case UCX -> raw.replaceFirst("\\s+;.*", "");
            default -> entry.value();
        };
        return Optional.of(new Assignment(product, "", name, value, layer, place));
    }
}
