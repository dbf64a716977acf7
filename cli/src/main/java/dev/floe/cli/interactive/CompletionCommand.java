package dev.floe.cli.interactive;

import dev.floe.cli.inspect.TargetOptions;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.probes.os.OwnFiles;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code floe completion}. */
@Command(
        name = "completion",
        description = "Print the completion script for bash or zsh.",
        footer = {
            "%nIn ~/.bashrc:                  source <(floe completion bash)",
            "In ~/.zshrc, after compinit:   source <(floe completion zsh)"
        })
public final class CompletionCommand extends FloeCommand {
    enum Dialect {
        BASH,
        ZSH
    }

    @Parameters(arity = "0..1", paramLabel = "SHELL", description = "bash or zsh. By default, the one in $SHELL.")
    @Nullable
    Dialect dialect;

    @Option(names = "--line", hidden = true, description = "What the scripts call: list the words that complete it.")
    @Nullable
    String line;

    /** The script for {@code bash} or {@code zsh}. */
    public static String script(String shell) {
        return OwnFiles.resource(CompletionCommand.class, "completion." + shell);
    }

    @Override
    public Integer call() {
        if (line != null) {
            suggest(Words.unfinished(line));
        } else {
            boolean zsh = dialect == null
                    ? System.getenv().getOrDefault("SHELL", "").endsWith("zsh")
                    : dialect == Dialect.ZSH;
            out().print(script(zsh ? "zsh" : "bash"));
        }
        out().flush();
        return FINE;
    }

    private void suggest(List<String> words) {
        if (words.size() < 2) return;
        List<String> before = words.subList(1, words.size() - 1);
        CommandLine commands = commands().toRun(before.toArray(String[]::new));
        new Completion(commands, new LiveNames(new TargetOptions(), () -> ""))
                .of(before, words.getLast())
                .forEach(each -> out().println(each.word() + "\t" + each.meaning()));
    }
}
