package dev.floe.cli.interactive;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.cli.kit.CommandSet;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Names;
import dev.floe.probes.model.JobState;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.Target;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.jline.reader.SyntaxError;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Runs lines as {@code floe} commands, against a current target. */
final class Shell {
    private static final Set<String> OWN_COMMANDS = Set.of("use", "watch", "help", "exit", "quit");

    private final CommandSet commands;
    private final TargetOptions targets;
    private final List<OptionSpec> givenOptions;
    private volatile @Nullable Current current;
    private volatile OptionalInt exitStatus = OptionalInt.empty();

    /** A target, with {@code job} in a form that finds the same job again. */
    private record Current(String job, String name, String rankSuffix) {}

    /** The shell's options, such as {@code --hosts}, pass on to each command that knows them. */
    Shell(CommandSet commands, TargetOptions targets, List<OptionSpec> givenOptions) {
        this.commands = commands;
        this.targets = targets;
        this.givenOptions = givenOptions;
    }

    TargetOptions targets() {
        return targets;
    }

    /** The current target as commands take it, or nothing. */
    String target() {
        Current now = current;
        return now == null ? "" : now.job + now.rankSuffix;
    }

    /** The current target as the prompt shows it, or nothing. */
    String label() {
        Current now = current;
        return now == null ? "" : Text.printable(now.name + now.rankSuffix);
    }

    void use(String name) {
        Current now = current;
        String whole = name.startsWith(":") && now != null ? now.job + (name.equals(":") ? "" : name) : name;
        try (Target found = targets.openActivity(whole)) {
            String suffix = found.rank().isEmpty() ? "" : ":" + found.rank().getAsInt();
            JobState job = found.job();
            if (found.isLive() && !found.isLocal() && !targets.namesHosts()) {
                // Only a Slurm job's id leads to its hosts.
                current = new Current(whole.replaceFirst(":.*", ""), job.name(), suffix);
            } else if (found.isLive()) {
                long namesakes = found.source().read(Detail.ACTIVITY, "").jobs().stream()
                        .filter(other -> other.name().equals(job.name()))
                        .count();
                current = new Current(namesakes > 1 ? job.id() : job.name(), job.name(), suffix);
            } else {
                String file = suffix.isEmpty() ? whole : whole.substring(0, whole.lastIndexOf(':'));
                current = new Current(file, String.valueOf(Path.of(file).getFileName()), suffix);
            }
        }
    }

    void useNothing() {
        current = null;
    }

    void exit(int status) {
        exitStatus = OptionalInt.of(status);
    }

    /** Present once the shell has been told to end. */
    OptionalInt exitStatus() {
        return exitStatus;
    }

    /** The commands of {@code floe}, with the shell's own. */
    CommandLine allCommands() {
        CommandLine line = commands.all();
        line.getCommandSpec().removeSubcommand("shell");
        line.getCommandSpec().removeSubcommand("completion");
        // That one takes the place of its process, and the shell has a watch of its own.
        line.getCommandSpec().removeSubcommand("watch");
        return new ShellCommands(this).addTo(line);
    }

    int execute(String line, PrintWriter out, PrintWriter err) {
        try {
            return execute(Words.of(line), out, err);
        } catch (SyntaxError e) {
            err.println("floe shell: the line ends inside a quotation, or with a backslash.");
            return FloeCommand.BAD_INPUT;
        }
    }

    int execute(List<String> words, PrintWriter out, PrintWriter err) {
        if (words.isEmpty()) return FloeCommand.FINE;
        String name = words.getFirst();
        if (name.equals("shell")) {
            err.println("floe shell: this is the shell already. 'use TARGET' changes its target.");
            return FloeCommand.BAD_INPUT;
        }
        CommandLine line = OWN_COMMANDS.contains(name) ? allCommands() : commands.toRun(name);
        CommandLine command = line.getSubcommands().get(name);
        if (command == null && !name.startsWith("-")) {
            Set<String> known = allCommands().getSubcommands().keySet();
            err.println("floe shell: there is no command '" + Text.printable(name) + "'."
                    + Names.suggestion(name, known) + " 'help' lists the commands.");
            return FloeCommand.BAD_INPUT;
        }
        List<String> arguments = new ArrayList<>(words);
        if (command != null) arguments.addAll(1, inheritedOptions(command.getCommandSpec(), words));
        line.setOut(out).setErr(err);
        String[] array = arguments.toArray(String[]::new);
        try {
            if (current == null) return line.execute(array);
            return ScopedValue.where(TargetOptions.CURRENT, target()).call(() -> line.execute(array));
        } finally {
            out.flush();
            err.flush();
        }
    }

    private List<String> inheritedOptions(CommandSpec command, List<String> words) {
        List<String> inherited = new ArrayList<>();
        for (OptionSpec option : givenOptions) {
            String name = option.longestName();
            boolean overridden = words.stream().anyMatch(word -> word.equals(name) || word.startsWith(name + "="));
            if (overridden || command.findOption(name) == null) continue;
            option.originalStringValues().forEach(value -> inherited.add(name + "=" + value));
        }
        return inherited.stream().distinct().toList();
    }
}
