package dev.floe.cli.launch;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.fault.Action;
import dev.floe.engine.fault.FaultVariables;
import dev.floe.engine.variable.Registry;
import dev.floe.engine.variable.Settings;
import dev.floe.engine.variable.Source;
import dev.floe.engine.variable.Variable;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What a watched rank does at a fault. The ranks do it by themselves, so that it works in a script and on any host. */
@Command
final class OnErrorOptions {
    private static final String FAULTS = "FLOE_WATCH_FAULTS";
    private static final String REPORTER = "FLOE_WATCH_REPORTER";

    @Option(
            names = "--on-error",
            paramLabel = "LIST",
            description =
                    "What a rank does at a fatal signal, a fatal MPI error or MPI_Abort: backtrace, snapshot, freeze, or"
                            + " none. By default, only a signal is reported.")
    @Nullable
    String actions;

    @Option(
            names = "--freeze-timeout",
            paramLabel = "TIME",
            description = "How long a frozen rank waits before its fault takes its course. By default, for ever.")
    @Nullable
    String freezeTimeout;

    /** What the monitor is to find in its environment, if an option was given. */
    Map<String, String> variables() {
        if (actions == null && freezeTimeout == null) return Map.of();
        Settings settings = Settings.ofThisProcess();
        if (actions != null) settings = settings.withCommandLine(FaultVariables.ACTION.name(), actions);
        if (freezeTimeout != null)
            settings = settings.withCommandLine(FaultVariables.FREEZE_TIMEOUT.name(), freezeTimeout);
        Registry registry = Registry.global().with(settings);
        Map<String, String> variables = variables(registry);
        List<Action> chosen = registry.valueOf(FaultVariables.ACTION);
        if (chosen.contains(Action.DEBUG))
            throw new FloeException(
                    "'debug' needs the terminal, which the launcher reads. Use '--on-error freeze', and 'floe attach' in another terminal");
        if (freezeTimeout != null && !chosen.contains(Action.FREEZE))
            throw new FloeException("--freeze-timeout limits a freeze. Add '--on-error freeze'");
        return variables;
    }

    /** Adds what a job gets whose options say nothing about faults. */
    static void addDefaults(Map<String, String> variables) {
        if (!variables.containsKey(FAULTS)) variables.putAll(variables(Registry.global()));
    }

    static boolean reportsFaults(Map<String, String> variables) {
        return variables.containsKey(REPORTER);
    }

    private static Map<String, String> variables(Registry registry) {
        for (String error : registry.check().errors()) {
            if (error.contains(FaultVariables.ACTION.name()) || error.contains(FaultVariables.FREEZE_TIMEOUT.name()))
                throw new FloeException(error);
        }
        List<Action> chosen = registry.valueOf(FaultVariables.ACTION);
        if (chosen.isEmpty()) return Map.of(FAULTS, "none");
        String faults = registry.get(FaultVariables.ACTION.name()).source() == Source.DEFAULT ? "signals" : "all";
        if (chosen.contains(Action.FREEZE) || chosen.contains(Action.DEBUG)) {
            Duration limit = registry.valueOf(FaultVariables.FREEZE_TIMEOUT);
            faults = "freeze=" + (limit.equals(Variable.FOREVER) ? -1 : Math.max(1, limit.toMillis()));
        }
        String reporter = RankCommand.briefTool("attach", "--announce");
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put(FAULTS, faults);
        variables.put(REPORTER, chosen.contains(Action.SNAPSHOT) ? reporter + " --snapshot" : reporter);
        return variables;
    }
}
