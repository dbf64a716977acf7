package dev.floe.cli.interactive;

import dev.floe.cli.kit.FloeCommand;
import dev.floe.cli.kit.Style;
import dev.floe.cli.kit.Terminal;
import dev.floe.probes.os.OwnFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jline.builtins.Completers.FileNameCompleter;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.TerminalBuilder;
import picocli.CommandLine;

/** The shell on a terminal. */
final class Prompt {
    private final Shell shell;
    private final CommandLine commands;
    private final Completion completion;

    Prompt(Shell shell) {
        this.shell = shell;
        commands = shell.allCommands();
        completion = new Completion(commands, new LiveNames(shell.targets(), shell::target));
    }

    int converse() throws IOException {
        try (var terminal =
                TerminalBuilder.builder().system(true).graphemeCluster(false).build()) {
            LineReader reader = reader(LineReaderBuilder.builder().terminal(terminal));
            reader.printAbove(Style.DIM.of("'help' lists the commands, Tab completes, and Ctrl-D leaves."));
            while (shell.exitStatus().isEmpty()) {
                try {
                    new Foreground().run(shell, reader.readLine(prompt()));
                } catch (UserInterruptException _) {
                    // Ctrl-C drops the line.
                } catch (EndOfFileException _) {
                    shell.exit(FloeCommand.FINE);
                }
            }
        }
        return shell.exitStatus().orElseThrow();
    }

    private LineReader reader(LineReaderBuilder builder) {
        builder.appName("floe")
                .completer(this::complete)
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.INSERT_TAB, false)
                .variable(LineReader.COMPLETION_STYLE_LIST_BACKGROUND, "bg:default");
        if (Terminal.allowsColour()) {
            builder.highlighter(new CommandHighlighter(commands));
        } else {
            builder.variable(LineReader.COMPLETION_STYLE_STARTING, "bold")
                    .variable(LineReader.COMPLETION_STYLE_DESCRIPTION, "faint");
        }
        historyFile().ifPresent(file -> builder.variable(LineReader.HISTORY_FILE, file));
        return builder.build();
    }

    private static Optional<Path> historyFile() {
        Path folder = OwnFiles.home().resolve(".floe");
        try {
            Files.createDirectories(folder);
        } catch (IOException readOnlyHome) {
            return Optional.empty();
        }
        return Optional.of(folder.resolve("shell-history")).filter(_ -> Files.isWritable(folder));
    }

    private String prompt() {
        // JLine expands % in a prompt.
        String target = shell.label().replace("%", "%%");
        return Style.BOLD.of("floe") + (target.isEmpty() ? "" : " " + Style.ACCENT.of(target)) + "> ";
    }

    private void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        List<Suggestion> found = completion.of(
                line.words().subList(0, line.wordIndex()), line.word().substring(0, line.wordCursor()));
        for (Suggestion each : found) {
            String meaning = each.meaning().isEmpty() ? null : each.meaning();
            candidates.add(new Candidate(each.word(), each.word(), null, meaning, null, null, true));
        }
        if (found.isEmpty() && line.wordIndex() > 0) new FileNameCompleter().complete(reader, line, candidates);
    }
}
