package dev.floe.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.floe.engine.api.FloeException;
import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceProgramIT {
    private static final String MAIN = "public static void main(String[] arguments) {}";

    @TempDir
    Path sources;

    @TempDir
    Path cache;

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(sources.resolve(name).getParent());
        return Files.writeString(sources.resolve(name), text);
    }

    private CompiledSource compile(Path source, Path... classPath) throws IOException {
        return new ProgramCache(cache).compiled(source, List.of(classPath), List.of());
    }

    private static Object constantOf(CompiledSource compiled) throws Exception {
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {compiled.classes().toUri().toURL()}, null)) {
            return loader.loadClass(compiled.mainClass()).getField("X").get(null);
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "App.java       | void main() { IO.println(List.of()); }                   | App",
                "my-app.java    | public class Other { void main(String... arguments) {} } | Other",
                "App.java       | class Helper {} class App { static void main() {} }      | App",
                "App.java       | class App extends Base {} class Base { void main() {} }  | App",
                "a/b/App.java   | package a.b; class App { void main() {} }                | a.b.App",
                "loose/App.java | package a.b; class App { void main() {} }                | a.b.App"
            })
    void findsTheMainClass(String file, String text, String mainClass) throws IOException {
        assertThat(compile(write(file, text)).mainClass()).isEqualTo(mainClass);
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, true", "UTF-16LE, true", "UTF-16BE, true", "windows-1252, false"})
    void readsFilesAsEditorsSaveThem(String charset, boolean withMark) throws Exception {
        String mark = withMark ? "\uFEFF" : "";
        Files.writeString(
                sources.resolve("Words.java"),
                mark + "class Words {\r\n static final String A = \"\u00e9\";\r\n}",
                Charset.forName(charset));
        Path app = Files.writeString(
                sources.resolve("App.java"),
                mark + "public class App {\r\n public static String X = Words.A + \"\u20ac\";" + MAIN + "}",
                Charset.forName(charset));
        assertThat(constantOf(compile(app))).isEqualTo("\u00e9\u20ac");
    }

    @Test
    void compilesAgainOnlyWhenSomethingThatItReadHasChanged() throws Exception {
        Path app = write("p/App.java", "package p; public class App { public static int X = q.Part.N;" + MAIN + "}");
        Path part = write("q/Part.java", "package q; public class Part { public static final int N = 1; }");
        write("module-info.java", "module ignored {}");
        CompiledSource first = compile(app);
        assertThat(first.sourceRoot()).isEqualTo(sources);
        Object file = Files.getAttribute(first.classes().resolve("p/App.class"), "unix:ino");

        write("q/Unused.java", "does not compile");
        assertThat(compile(app)).isEqualTo(first);
        assertThat(Files.getAttribute(first.classes().resolve("p/App.class"), "unix:ino"))
                .isEqualTo(file);

        var time = Files.getLastModifiedTime(part);
        Files.setLastModifiedTime(Files.writeString(part, Files.readString(part).replace('1', '2')), time);
        assertThat(constantOf(compile(app))).isEqualTo(2);
        assertThat(constantOf(first)).as("a running job's classes").isEqualTo(1);
    }

    @Test
    void noticesAChangedClassOnTheClassPath() throws Exception {
        Path app = write("app/App.java", "public class App { public static int X = Lib.N;" + MAIN + "}");
        Path classes = Files.createDirectory(sources.resolve("classes"));
        for (int n = 1; n <= 2; n++) {
            Path lib = write("lib/Lib.java", "public class Lib { static final int N = " + n + ";" + MAIN + "}");
            Files.write(
                    classes.resolve("Lib.class"),
                    Files.readAllBytes(compile(lib).classes().resolve("Lib.class")));
            assertThat(constantOf(compile(app, classes))).isEqualTo(n);
        }
    }

    @Test
    void keepsTheNamesOfLocals() throws IOException {
        Path classes = compile(write("App.java", "class App {" + MAIN + "}")).classes();
        assertThat(ClassFile.of().parse(classes.resolve("App.class")).methods())
                .allMatch(method -> method.code()
                        .orElseThrow()
                        .findAttribute(Attributes.localVariableTable())
                        .isPresent());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "void main() { int x = true; } | App.java:1: error: incompatible types",
                "void main() {                 | App.java:1: error: reached end of file",
                "class App {}                  | has no main method",
                "''                            | has no main method"
            })
    void saysWhatIsWrongAndKeepsNothing(String text, String complaint) throws IOException {
        Path app = write("App.java", text);
        assertThatThrownBy(() -> compile(app)).isInstanceOf(FloeException.class).hasMessageContaining(complaint);
        assertThat(cache).isEmptyDirectory();
    }
}
