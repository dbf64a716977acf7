package dev.floe.engine.fault.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceFinderTest {
    private static final StackTraceElement FRAME = new StackTraceElement("com.acme.App$Inner", "run", "App.java", 2);

    @TempDir
    Path folder;

    @Test
    void findsTheSourceBesideABuildFolder() throws IOException {
        Files.createDirectories(folder.resolve("src/main/java/com/acme"));
        Files.writeString(folder.resolve("src/main/java/com/acme/App.java"), "one\ntwo\n");
        assertThat(linesFrom("target/classes")).containsExactly("one", "two");
        assertThat(linesFrom("build/libs/app.jar")).containsExactly("one", "two");
        assertThat(linesFrom("elsewhere")).isEmpty();
    }

    @Test
    void findsTheSourceInAJarOrInItsSourcesJar() throws IOException {
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(folder.resolve("app-sources.jar")))) {
            jar.putNextEntry(new ZipEntry("com/acme/App.java"));
            jar.write("packed".getBytes(StandardCharsets.UTF_8));
        }
        assertThat(linesFrom("app-sources.jar")).containsExactly("packed");
        assertThat(linesFrom("app.jar")).containsExactly("packed");
        try (ZipOutputStream jar = new ZipOutputStream(Files.newOutputStream(folder.resolve("floe.jar")))) {
            jar.putNextEntry(new ZipEntry("META-INF/floe/sources/com/acme/App.java"));
            jar.write("own".getBytes(StandardCharsets.UTF_8));
        }
        assertThat(linesFrom("floe.jar")).containsExactly("own");
    }

    @Test
    void readsASingleFileAsEditorsSaveIt() throws IOException {
        Files.writeString(folder.resolve("App.java"), "\uFEFFone\r\ntwo");
        assertThat(linesFrom("App.java")).containsExactly("one", "two");
        Files.writeString(folder.resolve("App.java"), "caf\u00e9\ntwo", StandardCharsets.ISO_8859_1);
        assertThat(linesFrom("App.java")).endsWith("two");
    }

    @Test
    void pointsAtTheLineUnlessTheFileIsTooShort() {
        assertThat(SourceFinder.excerpt(List.of("a", "\tb", ""), 2))
                .containsExactly("   1 | a", "-> 2 |     b", "   3 |");
        assertThat(SourceFinder.excerpt(List.of("a"), 2)).isEmpty();
    }

    private List<String> linesFrom(String place) {
        return new SourceFinder(List.of(folder.resolve(place).toString())).lines(FRAME);
    }
}
