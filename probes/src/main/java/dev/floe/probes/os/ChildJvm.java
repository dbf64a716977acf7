package dev.floe.probes.os;

import dev.floe.engine.api.FloeException;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;

/** Starts a class of this module in a small JVM of its own, which dumps no core. */
public final class ChildJvm {
    private ChildJvm() {}

    public static List<String> command(Class<?> main, Path crashFile) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:ErrorFile=" + crashFile,
                "-cp",
                location(main) + File.pathSeparator + location(FloeException.class),
                main.getName());
    }

    private static Path location(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new FloeException("cannot locate " + type, e);
        }
    }
}
