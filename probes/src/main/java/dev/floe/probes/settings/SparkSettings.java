package dev.floe.probes.settings;

import dev.floe.probes.settings.Assignment.Layer;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The environment that Spark's properties give its executors and its driver. Each is a process of its own. */
final class SparkSettings {
    static final Pattern PROPERTY = Pattern.compile(
            "spark\\.(executorEnv|yarn\\.appMasterEnv|kubernetes\\.driverEnv|mesos\\.driverEnv)\\.(\\w+)");

    private final Map<String, Map<String, Assignment>> byProcess = new LinkedHashMap<>();
    private final Assignments gathered;

    SparkSettings(Assignments gathered) {
        this.gathered = gathered;
    }

    /** Reads a file such as {@code spark-defaults.conf}, which Spark loads as Java properties. */
    static void readFile(Path file, String text, Assignments gathered) {
        SparkSettings spark = new SparkSettings(gathered);
        List<String> lines = text.lines().toList();
        for (int start = 0, end; start < lines.size(); start = end) {
            end = start + 1;
            boolean isComment = lines.get(start).matches("\\s*[#!].*");
            while (!isComment && end < lines.size() && lines.get(end - 1).endsWith("\\")) end++;
            Place place = new Place(file.toString(), start + 1);
            Properties properties = new Properties();
            try {
                properties.load(new StringReader(String.join("\n", lines.subList(start, end))));
            } catch (IOException | IllegalArgumentException e) {
                gathered.addUnreadable(place, "Cannot read this line: " + e.getMessage());
            }
            for (String key : properties.stringPropertyNames())
                spark.add(key, properties.getProperty(key).strip(), place);
        }
        spark.finish();
    }

    /** Takes any property. Of two with one key, Spark keeps the later. */
    void add(String key, @Nullable String value, Place place) {
        Matcher property = PROPERTY.matcher(key);
        if (!property.matches()) return;
        String variable = property.group(2);
        gathered.readVariable(variable, value, Layer.ONE_COMMAND, place).ifPresent(setting -> {
            gathered.all.add(setting);
            byProcess
                    .computeIfAbsent(property.group(1), _ -> new LinkedHashMap<>())
                    .put(variable, setting);
        });
    }

    void finish() {
        byProcess.values().forEach(settings -> gathered.addLaunch(Launch.of(List.copyOf(settings.values()))));
    }
}
