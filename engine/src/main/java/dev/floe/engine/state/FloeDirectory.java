package dev.floe.engine.state;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.os.Platform;
import dev.floe.engine.variable.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** The private folder of a user's state files and control sockets. */
public final class FloeDirectory {
    public static final String STATE_SUFFIX = ".state";

    private FloeDirectory() {}

    /** {@code FLOE_DIR}, or a per-user folder in {@code /dev/shm}. It may not exist. */
    public static Path path() {
        String chosen = System.getenv("FLOE_DIR");
        if (chosen != null && !chosen.isEmpty())
            return Settings.path("FLOE_DIR", chosen).toAbsolutePath().normalize();
        Platform.require();
        return Path.of("/dev/shm", "floe-" + Platform.userId());
    }

    /** Makes the folder if need be, checks that it is this user's, and closes it to others. */
    public static Path prepare() {
        Path folder = path();
        try {
            if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
                Files.createDirectories(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            if ((verify(folder) & 077) != 0) {
                Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            }
        } catch (IOException e) {
            throw refusal(folder, "cannot be made (" + e.getClass().getSimpleName() + ": " + e.getMessage() + ")");
        }
        return folder;
    }

    /** The state files in a folder, after the same check. A folder that does not exist has none. */
    public static List<Path> stateFiles(Path folder) {
        List<Path> files = new ArrayList<>();
        if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) return files;
        try {
            verify(folder);
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
                for (Path entry : entries) {
                    if (entry.toString().endsWith(STATE_SUFFIX)) files.add(entry);
                }
            }
        } catch (IOException e) {
            throw refusal(folder, "cannot be read (" + e.getMessage() + ")");
        }
        Collections.sort(files);
        return files;
    }

    /** A file that belongs to the same process as a state file, such as its {@code .sock}. */
    public static Path companion(Path stateFile, String suffix) {
        return stateFile.resolveSibling(stem(stateFile) + suffix);
    }

    /** Writes a companion so that a reader sees all of it or none, however many write it at once. */
    public static void writeCompanion(Path stateFile, String suffix, String text) throws IOException {
        Path draft = companion(stateFile, suffix + "." + HexFormat.of().toHexDigits(Platform.randomLong()));
        Files.write(draft, text.getBytes(StandardCharsets.UTF_8));
        Files.move(draft, companion(stateFile, suffix), StandardCopyOption.ATOMIC_MOVE);
    }

    /** A state file's companions that exist, and then the file itself: the order in which to remove them. */
    public static List<Path> filesOf(Path stateFile) throws IOException {
        List<Path> files = new ArrayList<>();
        String prefix = stem(stateFile) + ".";
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(stateFile.resolveSibling("."))) {
            for (Path entry : entries) {
                String name = entry.getFileName().toString();
                if (name.startsWith(prefix) && !name.endsWith(STATE_SUFFIX)) files.add(stateFile.resolveSibling(name));
            }
        }
        files.add(stateFile);
        return files;
    }

    /** Removes a state file and its companions. */
    public static void remove(Path stateFile) throws IOException {
        for (Path file : filesOf(stateFile)) removeTree(file);
    }

    /** Removes a file, or a folder with all that it holds. Links are not followed. */
    public static void removeTree(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
                for (Path entry : entries) removeTree(entry);
            }
        }
        Files.deleteIfExists(path);
    }

    /** Removes what has not been changed for so long from a folder. */
    public static void removeOlderThan(Path folder, Duration age) {
        long oldest = System.currentTimeMillis() - age.toMillis();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
            for (Path entry : entries) {
                if (Files.getLastModifiedTime(entry).toMillis() < oldest) removeTree(entry);
            }
        } catch (IOException | DirectoryIteratorException _) {
            // Another process is at work in the folder, and the next call will try again.
        }
    }

    private static String stem(Path stateFile) {
        String name = stateFile.getFileName().toString();
        return name.substring(0, name.length() - STATE_SUFFIX.length());
    }

    private static int verify(Path folder) throws IOException {
        if (Files.isSymbolicLink(folder)) throw refusal(folder, "is a link");
        if (!Files.isDirectory(folder)) throw refusal(folder, "is not a folder");
        Map<String, Object> attributes = Files.readAttributes(folder, "unix:uid,mode", LinkOption.NOFOLLOW_LINKS);
        Object owner = attributes.get("uid");
        if (!Integer.valueOf(Platform.userId()).equals(owner)) {
            throw refusal(folder, "belongs to another user (uid " + owner + ")");
        }
        int mode = (Integer) attributes.getOrDefault("mode", 0);
        // Closing /tmp or /dev/shm itself to others would break the host.
        if ((mode & 01000) != 0) throw refusal(folder, "is shared by all users");
        return mode;
    }

    private static ConfigurationException refusal(Path folder, String problem) {
        return new ConfigurationException(
                "the state folder " + folder + " " + problem + ". Set FLOE_DIR to a folder of your own.");
    }
}
