package dev.floe.cli.launch;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.Trees;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.state.JobIdentity;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles an {@code App.java} and the sources that it uses by the rules of {@code java App.java}, but to disk. */
final class SourceCompiler {
    private static final List<String> SHARED_WITH_JVM = List.of("--add-modules=", "--add-exports=");

    private final Path source;
    private final List<Path> classPath;
    private final List<String> options;
    private final DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();

    /** The classes, and the content of each source and loose class file that went into them. */
    record Result(CompiledSource compiled, Map<Path, byte[]> inputs) {}

    SourceCompiler(Path source, List<Path> classPath, List<String> options) {
        this.source = source;
        this.classPath = classPath;
        this.options = options;
    }

    /** The compiler's options for a program that will run with these JVM options. */
    static List<String> optionsFrom(List<String> jvmOptions) {
        List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-Xprefer:source", "-Xmaxerrs", "20"));
        for (String option : jvmOptions) {
            if (option.equals("--enable-preview")) {
                options.addAll(
                        List.of(option, "--source", "" + Runtime.version().feature()));
            } else if (SHARED_WITH_JVM.stream().anyMatch(option::startsWith)) {
                options.add(option);
            }
        }
        return options;
    }

    Result compileTo(Path classes) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new FloeException("this Java has no compiler. Install a JDK, or run classes with -cp or -jar");
        }
        StandardJavaFileManager standard = compiler.getStandardFileManager(diagnostics, null, StandardCharsets.UTF_8);
        try (CompilerInputs inputs = new CompilerInputs(standard)) {
            List<JavaFileObject> main = List.of(inputs.mainFile(source));
            Path root = rootOf(
                    parse((JavacTask) compiler.getTask(Writer.nullWriter(), inputs, diagnostics, options, null, main)));
            standard.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of(root));
            standard.setLocationFromPaths(StandardLocation.CLASS_PATH, classPath);
            standard.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(classes));
            JavacTask task =
                    (JavacTask) compiler.getTask(Writer.nullWriter(), inputs, diagnostics, options, null, main);
            CompilationUnitTree unit = parse(task);
            task.analyze();
            requireNoErrors();
            String mainClass = mainClassOf(task, unit);
            task.generate();
            requireNoErrors();
            return new Result(new CompiledSource(classes, mainClass, root), inputs.read());
        }
    }

    private CompilationUnitTree parse(JavacTask task) throws IOException {
        CompilationUnitTree unit = task.parse().iterator().next();
        requireNoErrors();
        return unit;
    }

    private Path rootOf(CompilationUnitTree unit) {
        Path folder = source.toAbsolutePath().resolveSibling("").normalize();
        if (unit.getPackageName() == null) return folder;
        Path packagePath = Path.of(unit.getPackageName().toString().replace('.', '/'));
        if (!folder.endsWith(packagePath)) return folder;
        return folder.resolve("../".repeat(packagePath.getNameCount())).normalize();
    }

    /** The first class if it has a main method, or else the one that is named like the file. */
    private String mainClassOf(JavacTask task, CompilationUnitTree unit) {
        String fileName = JobIdentity.nameOf(source.toString());
        List<TypeElement> types = new ArrayList<>();
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree) {
                TreePath path = new TreePath(new TreePath(unit), declaration);
                types.add((TypeElement)
                        Objects.requireNonNull(Trees.instance(task).getElement(path)));
            }
        }
        Optional<TypeElement> main = types.stream()
                .filter(type ->
                        type.equals(types.getFirst()) || type.getSimpleName().contentEquals(fileName))
                .filter(type -> ElementFilter.methodsIn(task.getElements().getAllMembers(type)).stream()
                        .anyMatch(SourceCompiler::isMain))
                .findFirst();
        return main.map(type -> task.getElements().getBinaryName(type).toString())
                .orElseThrow(() -> new FloeException(source + " has no main method, neither in its first class nor in"
                        + " a class " + fileName + ". Add 'void main()' or 'public static void main(String[] args)'"));
    }

    private static boolean isMain(ExecutableElement method) {
        List<String> parameters = method.getParameters().stream()
                .map(parameter -> parameter.asType().toString().replace("...", "[]"))
                .toList();
        return method.getSimpleName().contentEquals("main")
                && method.getReturnType().getKind() == TypeKind.VOID
                && !method.getModifiers().contains(Modifier.PRIVATE)
                && (parameters.isEmpty() || parameters.equals(List.of("java.lang.String[]")));
    }

    private void requireNoErrors() {
        List<String> errors = diagnostics.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(Object::toString)
                .toList();
        if (!errors.isEmpty()) throw new FloeException(source + " does not compile:\n" + String.join("\n", errors));
    }
}
