package dev.floe.cli.launch;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.state.JobIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/**
 * What every rank runs.
 *
 * @param name the job's name, unless it is given another
 * @param jvmOptions what the program itself needs of its JVM
 */
public record Program(
        String name, List<Path> classPath, List<String> jvmOptions, String mainClass, List<String> arguments) {

    /** For a plan that is only asked for its JVM options. */
    static final Program NONE = new Program("", List.of(), List.of(), "", List.of());

    /** A main class of the {@code floe} command itself, such as a demo. */
    public static Program ofOwnClass(Class<?> main, List<String> arguments) {
        List<Path> classPath = ClassPath.parse(System.getProperty("java.class.path"));
        return new Program(main.getSimpleName(), classPath, List.of(), main.getName(), arguments);
    }

    static Program ofClass(String mainClass, List<Path> classPath, List<String> arguments) {
        List<Path> whole = ClassPath.withEngine(classPath);
        if (!ClassPath.holds(whole, mainClass.replace('.', '/') + ".class")) {
            String cure = mainClass.endsWith(".jar")
                    ? "To run a jar, put -jar before it"
                    : "Give App.java, -jar FILE or -cp PATH CLASS";
            throw new FloeException(
                    "there is no class " + mainClass + " on the class path " + ClassPath.join(classPath) + ". " + cure);
        }
        return new Program(JobIdentity.nameOf(mainClass), whole, List.of(), mainClass, arguments);
    }

    static Program ofSource(Path source, List<Path> classPath, List<String> jvmOptions, List<String> arguments)
            throws IOException {
        requireFile(source);
        CompiledSource compiled = ProgramCache.ofUser().compiled(source, ClassPath.withEngine(classPath), jvmOptions);
        List<Path> own = new ArrayList<>(List.of(compiled.classes()));
        own.addAll(classPath);
        // As with 'java App.java', resources are found beside the sources.
        own.add(compiled.sourceRoot());
        return new Program(
                JobIdentity.nameOf(source.toString()),
                ClassPath.withEngine(own),
                List.of("-Dfloe.source=" + source.toAbsolutePath()),
                compiled.mainClass(),
                arguments);
    }

    /** A jar runs from the class path, beside the engine, so its manifest's requests become options. */
    static Program ofJar(Path jar, List<Path> classPath, List<String> arguments) {
        Attributes manifest = manifestOf(jar);
        String mainClass = manifest.getValue(Attributes.Name.MAIN_CLASS);
        if (mainClass == null) {
            throw new FloeException(jar + " names no Main-Class in its manifest. Run it as -cp " + jar + " CLASS");
        }
        List<String> options = new ArrayList<>(grants(manifest, "Add-Opens", "--add-opens="));
        options.addAll(grants(manifest, "Add-Exports", "--add-exports="));
        List<Path> own = new ArrayList<>(List.of(jar.toAbsolutePath()));
        own.addAll(classPath);
        return new Program(
                JobIdentity.nameOf(jar.toString()), ClassPath.withEngine(own), options, mainClass.strip(), arguments);
    }

    private static List<String> grants(Attributes manifest, String attribute, String option) {
        String packages = manifest.getValue(attribute);
        if (packages == null || packages.isBlank()) return List.of();
        return List.of(packages.strip().split("\\s+")).stream()
                .map(name -> option + name + "=ALL-UNNAMED")
                .toList();
    }

    private static Attributes manifestOf(Path jar) {
        requireFile(jar);
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            Manifest manifest = file.getManifest();
            return manifest == null ? new Attributes() : manifest.getMainAttributes();
        } catch (IOException e) {
            throw new FloeException(jar + " is not a jar that can be read: " + e.getMessage(), e);
        }
    }

    private static void requireFile(Path file) {
        if (!Files.exists(file)) throw new FloeException("there is no file " + file);
        if (!Files.isRegularFile(file)) throw new FloeException(file + " is not a file");
        if (!Files.isReadable(file)) throw new FloeException("no permission to read " + file);
    }
}
