package dev.floe.probes.settings;

import dev.floe.probes.settings.Assignment.Layer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a {@code ucx.conf} as UCX's INI parser does. */
final class UcxFile {
    private static final int LONGEST_LINE_BYTES = 199;
    private static final Pattern SETTING = Pattern.compile("([^=:]*?)\\s*[=:](.*)");
    private static final Pattern CONDITION = Pattern.compile("CPU vendor|CPU model|Product name");

    private final Layer layer;
    private final Assignments gathered;
    private String previousName = "";
    private boolean forOtherHosts;

    private UcxFile(Layer layer, Assignments gathered) {
        this.layer = layer;
        this.gathered = gathered;
    }

    static void read(Path file, String text, Layer layer, Assignments gathered) {
        UcxFile reader = new UcxFile(layer, gathered);
        List<String> lines = text.lines().toList();
        for (int i = 0; i < lines.size(); i++)
            reader.line(lines.get(i).stripTrailing(), new Place(file.toString(), i + 1));
    }

    private void line(String raw, Place place) {
        String line = raw.strip();
        boolean isCut = raw.getBytes(StandardCharsets.UTF_8).length > LONGEST_LINE_BYTES;
        String cut = "UCX cuts a line after " + LONGEST_LINE_BYTES + " bytes, and reads the rest as a line of its own.";
        if (line.isEmpty()) return;
        if (line.startsWith("#") || line.startsWith(";")) {
            if (isCut) gathered.addUnreadable(place, cut + " Break this comment in two.");
            return;
        }
        Matcher setting = SETTING.matcher(line.replaceFirst("\\s;.*", ""));
        boolean isSetting = setting.matches() && !line.startsWith("[");
        Assignment assignment = isSetting
                ? new Assignment(
                        Product.UCX, "", setting.group(1), setting.group(2).strip(), layer, place)
                : new Assignment(Product.UCX, "", previousName, line, layer, place);
        if (!previousName.isEmpty() && !line.equals(raw)) {
            gathered.findings.add(assignment.error(
                    Check.MISREAD_VALUE,
                    "UCX reads an indented line as a new value for the name above it, " + previousName
                            + ". Remove the indentation."));
        } else if (line.matches("\\[.*\\].*")) {
            previousName = "";
            forOtherHosts = false;
        } else if (!isSetting || assignment.name().startsWith("export ")) {
            gathered.addUnreadable(place, "Cannot read this line: a setting is written as NAME=value.");
        } else {
            previousName = assignment.name();
            if (isCut) {
                gathered.findings.add(assignment.error(Check.MISREAD_VALUE, cut + " Set it in the environment."));
            } else if (String.valueOf(assignment.value()).matches("\".*\"|'.*'")) {
                gathered.findings.add(
                        assignment.error(Check.MISREAD_VALUE, "UCX keeps quotes as part of the value. Remove them."));
            } else {
                add(assignment);
            }
        }
    }

    private void add(Assignment assignment) {
        if (CONDITION.matcher(assignment.name()).matches()) forOtherHosts = true;
        else if (!forOtherHosts) gathered.addAmbient(assignment);
        else if (layer != Layer.SYSTEM_FILE) gathered.all.add(assignment);
    }
}
