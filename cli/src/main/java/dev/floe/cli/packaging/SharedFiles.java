package dev.floe.cli.packaging;

import dev.floe.cli.Commands;
import dev.floe.cli.interactive.CompletionCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;

/** Fills the archive's {@code share} folder. The build runs it with the folder and the version. */
public final class SharedFiles {
    private SharedFiles() {}

    public static void main(String[] arguments) throws IOException {
        Path share = Path.of(arguments[0]);
        CommandLine root = Commands.all();
        writeManual(share.resolve("man/man1"), root, arguments[1]);
        write(share.resolve("bash-completion/completions"), "floe", CompletionCommand.script("bash"));
        write(share.resolve("zsh/site-functions"), "_floe", CompletionCommand.script("zsh"));
    }

    private static void writeManual(Path folder, CommandLine command, String version) throws IOException {
        ManPage page = new ManPage(command.getCommandSpec());
        write(folder, page.name() + ".1", page.text(version));
        for (CommandLine subcommand : command.getSubcommands().values()) writeManual(folder, subcommand, version);
    }

    private static void write(Path folder, String name, String text) throws IOException {
        Files.writeString(Files.createDirectories(folder).resolve(name), text);
    }
}
