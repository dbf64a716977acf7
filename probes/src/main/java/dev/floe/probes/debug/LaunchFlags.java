package dev.floe.probes.debug;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.fault.Action;
import dev.floe.engine.fault.NativeFaults;
import dev.floe.engine.fault.ToolCommands;
import dev.floe.engine.text.Shell;
import dev.floe.probes.os.WholeFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.lang.model.SourceVersion;

/** The JVM flags that fault handling needs. */
public final class LaunchFlags {
    // The agent sleeps, with no port, until that exception is thrown. It insists on a program to launch then.
    private static final String DORMANT_DEBUGGER = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,"
            + "address=127.0.0.1:0,launch=/bin/true,onthrow=dev.floe.engine.fault.NativeFaults$DebugPortWanted";

    private LaunchFlags() {}

    /**
     * The flags for every rank.
     *
     * @param tools the command that starts {@code floe}
     */
    public static List<String> always(List<String> tools) {
        return List.of(NativeFaults.JVM_FLAG, "-D" + ToolCommands.PROPERTY + "=" + Shell.join(tools));
    }

    /** The flag that lets jdb attach. It makes throwing an exception slower, so only a rank that may freeze gets it. */
    public static List<String> forDebugger(List<Action> actions, List<String> freezeOn, List<String> usersFlags) {
        boolean mayFreeze = actions.contains(Action.FREEZE) || actions.contains(Action.DEBUG) || !freezeOn.isEmpty();
        boolean hasOwn = usersFlags.stream().anyMatch(flag -> flag.matches("-(agentlib:|Xrun)jdwp.*"));
        return mayFreeze && !hasOwn ? List.of(DORMANT_DEBUGGER) : List.of();
    }

    /**
     * The flags that freeze a rank where an exception of one of these classes arises.
     *
     * @param folder a private folder in which the agent's jar may stay
     */
    public static List<String> freezeOn(List<String> classes, Path folder) throws IOException {
        if (classes.isEmpty()) return List.of();
        List<String> names = new ArrayList<>();
        for (String given : classes) {
            String name = given.strip();
            if (!SourceVersion.isName(name)) {
                throw new FloeException("--freeze-on takes the name of an exception class, such as"
                        + " java.lang.IllegalStateException, and '" + given + "' is none.");
            }
            names.add(name);
        }
        // Compiled code would otherwise throw a shared instance without constructing one.
        return List.of(
                "-javaagent:" + agentJar(folder) + "=" + String.join(",", names), "-XX:-OmitStackTraceInFastThrow");
    }

    /** The jar holds only a manifest. The agent's class is the engine's, which is on the class path. */
    private static Path agentJar(Path folder) throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.putValue("Premain-Class", "dev.floe.engine.fault.FreezeOnAgent");
        attributes.putValue("Can-Retransform-Classes", "true");
        Path jar =
                Files.createDirectories(folder).resolve("freeze-on-agent.jar").toAbsolutePath();
        if (!Files.exists(jar)) WholeFile.write(jar, out -> new JarOutputStream(out, manifest).close());
        return jar;
    }
}
