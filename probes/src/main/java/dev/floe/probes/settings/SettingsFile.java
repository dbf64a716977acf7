package dev.floe.probes.settings;

import dev.floe.engine.variable.ParameterFile;
import dev.floe.probes.settings.Assignment.Layer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file of {@code name = value} lines, read with the habits of the product that it is for. */
record SettingsFile(Path file, Product product, Layer layer) {
    private static final Pattern BLOCK_COMMENT = Pattern.compile("(?ms)^\\h*/\\*.*?\\*/");
    private static final Pattern OPTION = Pattern.compile(
            "\\G\\s*--?(?:mca\\s+([\\w.-]+)\\s+(\"[^\"]*\"|'[^']*'|\\S+)|x\\s+(\\w+)(?:\\s*=\\s*(\\S+))?)");

    void read(String text, Assignments gathered) {
        String visible = product != Product.OMPI
                ? text
                : BLOCK_COMMENT
                        .matcher(text)
                        .replaceAll(comment -> comment.group().replaceAll("[^\n]", ""));
        List<String> lines = visible.lines().map(String::strip).toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            Place place = new Place(file.toString(), i + 1);
            if (product == Product.OMPI && line.startsWith("-")) {
                readOptions(line, place, gathered);
                continue;
            }
            ParameterFile parsed = ParameterFile.parse(line);
            parsed.mistakes()
                    .forEach(mistake ->
                            gathered.addUnreadable(place, "Cannot read this line: " + mistake.reason() + "."));
            parsed.entries()
                    .forEach(entry -> assignment(entry, line, place, gathered).ifPresent(gathered::addAmbient));
        }
    }

    /** Open MPI's files also take {@code --mca name value} and {@code -x NAME=VALUE}, several to a line. */
    private void readOptions(String line, Place place, Assignments gathered) {
        Matcher option = OPTION.matcher(line);
        int end = 0;
        while (option.find()) {
            end = option.end();
            if (option.group(1) != null) {
                String value = option.group(2).replaceFirst("^([\"'])(.*)\\1$", "$2");
                gathered.addAmbient(new Assignment(product, "", option.group(1), value, layer, place));
            } else if (option.group(4) != null) {
                Assignment.ofEnvironment(option.group(3), option.group(4).replaceAll("[\"']", ""), layer, place)
                        .ifPresent(gathered::addAmbient);
            }
        }
        if (!line.substring(end).matches("\\s*((#|//).*)?")) {
            gathered.addUnreadable(
                    place, "Cannot read this line: the only options of a file are --mca name value and -x NAME=VALUE.");
        }
    }

    private Optional<Assignment> assignment(ParameterFile.Entry entry, String line, Place place, Assignments gathered) {
        String name = entry.name();
        boolean isConfiguration = file.toString().endsWith(".conf");
        if (!isConfiguration && name.matches("[A-Z]\\w*") && !FloeRules.hasFrameworkOf(name)) {
            // A saved environment, or a file for 'docker --env-file'.
            return gathered.readVariable(name, entry.value(), layer, place);
        }
        // Floe drops quotes and a trailing comment. Open MPI keeps both.
        String value =
                product == Product.OMPI ? line.substring(line.indexOf('=') + 1).strip() : entry.value();
        return Optional.of(new Assignment(product, "", name, value, layer, place));
    }
}
