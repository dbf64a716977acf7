package dev.floe.cli.launch;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.event.EventVariables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** What {@code run} and {@code exec} share: the program, and how each of its ranks is set up. */
final class RankOptions {
    @Option(names = "--name", paramLabel = "JOB", description = "The job's name. By default, the program's.")
    @Nullable
    String name;

    @Mixin
    SetupOptions setup = new SetupOptions();

    @Option(
            names = "--record-profile",
            paramLabel = "default|trace",
            description = "trace adds an event for every message. Sets record_profile.")
    @Nullable
    String recordProfile;

    @Option(
            names = "--print-flags",
            description = "Print the ranks' JVM options, quoted for a shell, and start nothing.")
    boolean printFlags;

    @Option(
            names = {"-J", "--jvm-option"},
            paramLabel = "OPTION",
            description = "Give an option to the ranks' JVMs. -D..., -X..., -ea, -verbose:..., -javaagent:... and"
                    + " --enable-preview need no -J.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = {"-cp", "-classpath", "--class-path"},
            paramLabel = "PATH",
            description = "Where the program's classes and libraries are. The engine is added.")
    @Nullable
    String classPath;

    @Option(names = "-jar", description = "PROGRAM is a jar with a Main-Class.")
    boolean jar;

    @Parameters(
            paramLabel = "PROGRAM",
            hideParamSyntax = true,
            description = "App.java, a jar or a class, and its arguments.")
    List<String> program = new ArrayList<>();

    JobPlan plan(int ranks) throws IOException {
        JobPlan plan = new JobPlan(printFlags ? Program.NONE : program(), ranks).jvmOptions(jvmOptions);
        if (name != null) plan.name(name);
        setup.applyTo(plan);
        if (recordProfile != null) plan.set(EventVariables.PROFILE.name(), recordProfile);
        return plan;
    }

    private Program program() throws IOException {
        if (program.isEmpty()) throw new FloeException("give a program: App.java, -jar FILE or -cp PATH CLASS");
        String main = program.getFirst();
        List<String> arguments = List.copyOf(program.subList(1, program.size()));
        if (jar) {
            return Program.ofJar(Path.of(main), classPath == null ? List.of() : ClassPath.parse(classPath), arguments);
        }
        List<Path> paths =
                ClassPath.parse(classPath != null ? classPath : System.getenv().getOrDefault("CLASSPATH", "."));
        return main.endsWith(".java")
                ? Program.ofSource(Path.of(main), paths, jvmOptions, arguments)
                : Program.ofClass(main, paths, arguments);
    }

    /** Makes the command line read as {@code java}'s does: JVM options stand bare, and the program ends the options. */
    static final class LikeJava implements IParameterPreprocessor {
        private static final String BARE_JVM_OPTION =
                "-[DX].+|-(ea|da|verbose|javaagent|agentlib|agentpath)(:.*)?|--enable-preview|--add-[a-z]+=.+";

        @Override
        public boolean preprocess(Stack<String> words, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
            command.parser().stopAtPositional(true);
            // The stack's top, its last element, is the first word.
            for (int i = words.size() - 1; i >= 0; i--) {
                String word = words.get(i);
                if (!word.startsWith("-") || word.equals("--")) break;
                if (word.equals("--mca") && i > 0 && words.get(i - 1).contains("=")) {
                    throw new ParameterException(
                            command.commandLine(),
                            "write --mca NAME VALUE with a space, not --mca " + words.get(i - 1));
                }
                if (word.matches(BARE_JVM_OPTION)) words.set(i, "--jvm-option=" + word);
                else if (word.startsWith("-J-")) words.set(i, "--jvm-option=" + word.substring(2));
                else if (command.optionsMap().containsKey(word)) i -= valuesOf(command, word);
            }
            return false;
        }

        private static int valuesOf(CommandSpec command, String option) {
            return command.findOption(option).arity().min();
        }
    }
}
