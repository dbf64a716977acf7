package dev.floe.engine.variable;

import dev.floe.engine.api.ConfigurationException;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;

/**
 * What the user asked for outside the program, before any name or value is checked.
 *
 * @param settings within one source, a later setting overrides an earlier one
 * @param problems files and lines that could not be read
 */
public record Settings(List<Setting> settings, List<String> problems) {
    public static final Settings NONE = new Settings(List.of(), List.of());
    public static final String ENVIRONMENT_PREFIX = "FLOE_MCA_";
    public static final String PROPERTY_PREFIX = "floe.mca.";

    /** A launcher hands {@code --mca NAME VALUE} to a rank as the property {@code floe.cli.NAME}. */
    public static final String COMMAND_LINE_PREFIX = "floe.cli.";

    private static final String SYSTEM_FILE = "/etc/floe/mca-params.conf";
    private static final String UNSPELLABLE = "its name cannot be spelt in this locale. Set LC_ALL=C.UTF-8.";

    public Settings {
        settings = List.copyOf(settings);
        problems = List.copyOf(problems);
    }

    public static Settings ofThisProcess() {
        return of(System.getenv(), System.getProperties());
    }

    /** Gives what a process with this environment and these properties would see, files included. */
    public static Settings of(Map<String, String> environment, Properties properties) {
        Settings found =
                NONE.withFileIfPresent(environment.getOrDefault("FLOE_SYSTEM_PARAMS", SYSTEM_FILE), Source.SYSTEM_FILE);
        String home = environment.getOrDefault("HOME", properties.getProperty("user.home", ""));
        if (!home.isEmpty()) found = found.withFileIfPresent(home + "/.floe/mca-params.conf", Source.USER_FILE);
        String named = environment.getOrDefault("FLOE_PARAMS", "");
        if (named.startsWith("~/") && !home.isEmpty()) named = home + named.substring(1);
        if (!named.isEmpty()) found = found.withFileNamed(named, Source.PARAMS_FILE);

        List<Setting> all = new ArrayList<>(found.settings);
        for (String key : new TreeSet<>(environment.keySet())) {
            if (!key.startsWith(ENVIRONMENT_PREFIX)) continue;
            String name = key.substring(ENVIRONMENT_PREFIX.length());
            all.add(new Setting(name, environment.getOrDefault(key, ""), Source.ENVIRONMENT, key));
        }
        for (String key : new TreeSet<>(properties.stringPropertyNames())) {
            String text = properties.getProperty(key, "");
            if (key.startsWith(PROPERTY_PREFIX)) {
                all.add(new Setting(key.substring(PROPERTY_PREFIX.length()), text, Source.PROPERTY, "-D" + key));
            } else if (key.startsWith(COMMAND_LINE_PREFIX)) {
                all.add(new Setting(key.substring(COMMAND_LINE_PREFIX.length()), text, Source.COMMAND_LINE, ""));
            }
        }
        return new Settings(all, found.problems);
    }

    /** The path that a variable holds. Batch systems often leave the C locale, in which Java knows only ASCII names. */
    public static Path path(String variable, String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw new ConfigurationException(variable + " is " + Registry.quoted(text) + ": " + UNSPELLABLE);
        }
    }

    /** Adds {@code --mca NAME VALUE}. */
    public Settings withCommandLine(String name, String text) {
        List<Setting> all = new ArrayList<>(settings);
        all.add(new Setting(name, text, Source.COMMAND_LINE, ""));
        return new Settings(all, problems);
    }

    /** Adds the lines of a parameter file, which must exist. */
    public Settings withFile(Path file, Source source) {
        List<Setting> all = new ArrayList<>(settings);
        List<String> allProblems = new ArrayList<>(problems);
        try {
            ParameterFile read = ParameterFile.read(file);
            for (ParameterFile.Entry entry : read.entries()) {
                all.add(new Setting(entry.name(), entry.value(), source, file + ":" + entry.line()));
            }
            for (ParameterFile.Mistake mistake : read.mistakes()) {
                allProblems.add(file + ":" + mistake.line() + ": cannot read " + Registry.quoted(mistake.text()) + ": "
                        + mistake.reason() + ".");
            }
        } catch (IOException e) {
            allProblems.add("Cannot read the parameter file " + file + ": " + reason(file.toFile(), e) + ".");
        }
        return new Settings(all, allProblems);
    }

    private Settings withFileIfPresent(String file, Source source) {
        return new File(file).exists() ? withFileNamed(file, source) : this;
    }

    private Settings withFileNamed(String file, Source source) {
        try {
            return withFile(Path.of(file), source);
        } catch (InvalidPathException e) {
            List<String> allProblems = new ArrayList<>(problems);
            allProblems.add("Cannot read the parameter file " + file + ": " + UNSPELLABLE);
            return new Settings(settings, allProblems);
        }
    }

    private static String reason(File file, IOException failure) {
        if (!file.exists()) return "there is no such file";
        if (file.isDirectory()) return "it is a folder";
        return file.canRead() ? String.valueOf(failure.getMessage()) : "permission denied";
    }
}
