package dev.floe.cli.launch;

import dev.floe.engine.bootstrap.JobIdentity;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** The {@code java} command of a plan's ranks. Making one checks the settings as those ranks will see them. */
final class RankCommand {
    private final JobPlan plan;
    private final List<String> warnings;

    RankCommand(JobPlan plan) {
        this.plan = plan;
        warnings = registryOf(plan).validate();
    }

    private static Registry registryOf(JobPlan plan) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(plan.environment);
        Properties properties = new Properties();
        properties.setProperty("user.home", System.getProperty("user.home"));
        for (String option : plan.jvmOptions) {
            if (!option.startsWith("-D")) continue;
            String[] parts = option.substring(2).split("=", 2);
            properties.setProperty(parts[0], parts.length > 1 ? parts[1] : "");
        }
        Settings settings = Settings.of(environment, properties);
        for (Map.Entry<String, String> setting : plan.settings.entrySet()) {
            settings = settings.withCommandLine(setting.getKey(), setting.getValue());
        }
        return Registry.global().with(settings);
    }

    List<String> warnings() {
        return warnings;
    }

    /** The user's own options come last, where they win. */
    List<String> jvmOptions() {
        List<String> options = new ArrayList<>(List.of("--enable-native-access=ALL-UNNAMED"));
        options.add("-D" + JobIdentity.NAME_PROPERTY + "=" + plan.name);
        plan.settings.forEach((name, value) -> options.add("-D" + Settings.COMMAND_LINE_PREFIX + name + "=" + value));
        options.addAll(plan.program.jvmOptions());
        options.addAll(plan.jvmOptions);
        return options;
    }

    List<String> words() {
        List<String> words = new ArrayList<>();
        words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        words.addAll(jvmOptions());
        words.addAll(List.of("-cp", ClassPath.join(plan.program.classPath()), plan.program.mainClass()));
        words.addAll(plan.program.arguments());
        return words;
    }
}
