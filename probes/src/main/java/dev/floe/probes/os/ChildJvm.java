package dev.floe.probes.os;

import dev.floe.engine.api.FloeException;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** Starts a class of this module in a small JVM of its own, which dumps no core. */
public final class ChildJvm {
    private ChildJvm() {}

    public static List<String> command(Class<?> main, Path crashFile) {
        return List.of(
                OwnFiles.JAVA,
                "--enable-native-access=ALL-UNNAMED",
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:ErrorFile=" + crashFile,
                "-cp",
                OwnFiles.codeOf(main) + File.pathSeparator + OwnFiles.codeOf(FloeException.class),
                main.getName());
    }
}
