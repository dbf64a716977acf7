package dev.floe.probes.os;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Objects;

/** The files that the tools come with, and the user's folders in which they keep things. */
public final class OwnFiles {
    /** The program of this JVM. */
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private OwnFiles() {}

    /** A text that is shipped beside a class. */
    public static String resource(Class<?> beside, String name) {
        try (InputStream in = Objects.requireNonNull(beside.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The jar or folder that a class was loaded from. */
    public static Path codeOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    public static Path home() {
        return Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
    }

    /** A folder in Floe's part of the user's cache. */
    public static Path cache(String name) {
        String chosen = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        return (chosen.isEmpty() ? home().resolve(".cache") : Path.of(chosen)).resolve("floe", name);
    }
}
