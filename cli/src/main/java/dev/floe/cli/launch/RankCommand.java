package dev.floe.cli.launch;

import dev.floe.engine.catalog.Catalog;
import dev.floe.engine.component.Framework;
import dev.floe.engine.fault.Action;
import dev.floe.engine.fault.FaultVariables;
import dev.floe.engine.spi.TransportProvider;
import dev.floe.engine.state.ProcessRow;
import dev.floe.engine.text.Shell;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Resolved;
import dev.floe.engine.variable.Settings;
import dev.floe.engine.variable.Variable;
import dev.floe.probes.debug.LaunchFlags;
import dev.floe.probes.os.OwnFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** The {@code java} command of a plan's ranks. Making one checks the settings as those ranks will see them. */
final class RankCommand {

    private static final String AGAINST_ARCHIVES =
            "(-agent|-javaagent|-Xshare|--add-|--patch-|-XX:.?(AOT|.*Archive|UseZGC|UseCompactObjectHeaders)).*";

    private final JobPlan plan;
    private final Registry registry;
    private final List<String> warnings;

    RankCommand(JobPlan plan) {
        this.plan = plan;
        registry = registryOf(plan);
        warnings = registry.validate();
        checkTransportNames();
    }

    /** Only a rank can know the names of a program's own transports. */
    private void checkTransportNames() {
        Resolved chosen = registry.get("transport");
        String plugIns = "META-INF/services/" + TransportProvider.class.getName();
        if (chosen.text().isEmpty() || ClassPath.holds(plan.program.classPath(), plugIns)) return;
        Registry alone = new Registry(new Settings(List.of(chosen.setting()), List.of()));
        Framework<TransportProvider> transports = new Framework<>(
                chosen.name(), Variable.selection(chosen.name(), "").declareIn(alone));
        Catalog.transports().forEach(transports::register);
        transports.select();
    }

    private static Registry registryOf(JobPlan plan) {
        Properties properties = new Properties();
        properties.setProperty("user.home", System.getProperty("user.home"));
        for (String option : plan.jvmOptions) {
            if (!option.startsWith("-D")) continue;
            String[] parts = option.substring(2).split("=", 2);
            properties.setProperty(parts[0], parts.length > 1 ? parts[1] : "");
        }
        Settings settings = Settings.of(System.getenv(), properties);
        for (Map.Entry<String, String> setting : plan.settings.entrySet()) {
            settings = settings.withCommandLine(setting.getKey(), setting.getValue());
        }
        Catalog.declareVariables();
        return Registry.global().with(settings);
    }

    List<String> warnings() {
        return warnings;
    }

    /** The user's own options come last, where they win. */
    List<String> jvmOptions() throws IOException {
        List<String> options = new ArrayList<>(List.of("--enable-native-access=ALL-UNNAMED"));
        if (!plan.name.isEmpty()) options.add("-D" + ProcessRow.NAME_PROPERTY + "=" + plan.name);
        plan.settings.forEach((name, value) -> options.add("-D" + Settings.COMMAND_LINE_PREFIX + name + "=" + value));
        options.addAll(LaunchFlags.always(tools()));
        options.addAll(JitFlags.ALL);
        options.addAll(agents());
        options.addAll(plan.program.jvmOptions());
        options.addAll(plan.jvmOptions);
        return options;
    }

    private List<String> agents() throws IOException {
        List<Action> actions = registry.valueOf(FaultVariables.ACTION);
        List<String> agents = new ArrayList<>(LaunchFlags.forDebugger(actions, plan.freezeOn, plan.jvmOptions));
        if (!plan.freezeOn.isEmpty())
            agents.addAll(
                    LaunchFlags.freezeOn(plan.freezeOn, ProgramCache.ofUser().folder()));
        return agents;
    }

    /** How a failed rank starts these very tools. The script would not do, since it may decide to build first. */
    private static List<String> tools() {
        String lib = System.getProperty("floe.lib");
        String classPath =
                lib != null ? lib + "/*" : ClassPath.join(ClassPath.parse(System.getProperty("java.class.path")));
        return List.of(
                OwnFiles.JAVA,
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-cp",
                classPath,
                "dev.floe.cli.Main");
    }

    /** The shell's line for a command of these tools that runs once, beside ranks that spin. */
    static String briefTool(String... arguments) {
        List<String> words = new ArrayList<>(tools());
        words.add(1, "-XX:TieredStopAtLevel=1");
        words.addAll(List.of(arguments));
        return Shell.join(words);
    }

    /** The script's archive of the engine's classes, unless an option would make the JVM refuse it. */
    private static List<String> classArchive(List<String> options) {
        String archives = System.getProperty("floe.archives");
        if (archives == null || options.stream().anyMatch(option -> option.matches(AGAINST_ARCHIVES))) return List.of();
        Path archive = Path.of(archives, "rank.jsa");
        return Files.exists(archive)
                ? List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off,aot*=off")
                : List.of();
    }

    List<String> words() throws IOException {
        List<String> words = new ArrayList<>(List.of(OwnFiles.JAVA));
        List<String> options = jvmOptions();
        words.addAll(classArchive(options));
        words.addAll(options);
        words.addAll(List.of("-cp", ClassPath.join(plan.program.classPath()), plan.program.mainClass()));
        words.addAll(plan.program.arguments());
        return words;
    }
}
