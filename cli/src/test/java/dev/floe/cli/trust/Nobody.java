package dev.floe.cli.trust;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.JsonNode;
import dev.floe.cli.Main;
import dev.floe.engine.Floe;
import dev.floe.probes.diagnosis.Diagnosis;
import dev.floe.recordings.snapshot.SnapshotFile;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jline.utils.Signals;
import picocli.CommandLine;

/** Runs programs as the user {@code nobody}, from a copy of the classes in a folder whose name has spaces. */
final class Nobody {
    static final int ID = 65_534;

    final Path home;
    final String classPath;

    Nobody(Path parent) throws IOException, URISyntaxException {
        Needs.root();
        Files.setPosixFilePermissions(parent, PosixFilePermissions.fromString("rwxr-xr-x"));
        home = Files.createDirectory(parent.resolve("nobody's own home"));
        List<String> copies = new ArrayList<>();
        for (Class<?> sample : List.of(
                Floe.class,
                Diagnosis.class,
                SnapshotFile.class,
                Main.class,
                Nobody.class,
                CommandLine.class,
                Signals.class,
                JsonNode.class,
                JsonFactory.class,
                JsonProperty.class)) {
            Path source = Path.of(
                    sample.getProtectionDomain().getCodeSource().getLocation().toURI());
            Path copy = home.resolve("part " + copies.size() + " " + source.getFileName());
            try (Stream<Path> files = Files.walk(source)) {
                for (Path file : files.toList()) Files.copy(file, copy.resolve(source.relativize(file)));
            }
            copies.add(copy.toString());
        }
        classPath = String.join(File.pathSeparator, copies);
        assertThat(Child.run(Map.of(), List.of("chown", "-R", ID + ":" + ID, home.toString()))
                        .status())
                .isZero();
    }

    Child start(List<String> command) {
        List<String> whole = new ArrayList<>(List.of(Needs.program("setpriv").toString()));
        whole.addAll(List.of("--reuid=" + ID, "--regid=" + ID, "--clear-groups"));
        whole.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(whole).directory(home.toFile());
        builder.environment().keySet().retainAll(Set.of("PATH", "LANG"));
        builder.environment().put("HOME", home.toString());
        builder.environment().put("TMPDIR", home.toString());
        builder.environment().put("FLOE_DIR", home.resolve("state files").toString());
        return Child.start(builder);
    }

    Child.Result run(List<String> command) {
        try (Child child = start(command)) {
            return child.finish();
        }
    }

    List<String> java(Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>(Child.java(main, arguments));
        command.set(command.indexOf("-cp") + 1, classPath);
        return command;
    }
}
