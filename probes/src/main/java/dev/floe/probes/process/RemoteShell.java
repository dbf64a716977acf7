package dev.floe.probes.process;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.text.Shell;
import dev.floe.engine.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How to run {@code floe} on another host.
 *
 * @param shell the program and its options, to which the host and the command are added
 * @param floe the launcher's path or name over there
 * @param options what every command over there is given, such as its state folder
 * @param timeout how long a host may take to answer
 */
public record RemoteShell(List<String> shell, String floe, List<String> options, Duration timeout) {
    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|\\S)++");
    private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

    /** Splits a command at blanks outside quotes. */
    public static List<String> words(String command) {
        List<String> words = WORD.matcher(command)
                .results()
                .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
                .toList();
        if (words.isEmpty()) throw new FloeException("--remote-shell needs a program, such as 'ssh -p 2222'");
        return words;
    }

    /** The local command that runs {@code floe ARGUMENTS} on a host. */
    List<String> command(String host, String... arguments) {
        List<String> command = new ArrayList<>(shell);
        // ssh takes the first value that it is given, so the user's own comes before this.
        if (Text.fileName(shell.getFirst()).equals("ssh")) command.add("-oBatchMode=yes");
        command.add(host);
        command.add(quoted(floe));
        Stream.concat(Stream.of(arguments), options.stream())
                .map(RemoteShell::quoted)
                .forEach(command::add);
        return command;
    }

    // ssh joins the words and hands them to a shell on the other host, which alone knows the home folder there.
    private static String quoted(String word) {
        return word.startsWith("~/") ? "~/" + Shell.quote(word.substring(2)) : Shell.quote(word);
    }
}
