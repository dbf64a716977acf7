package dev.floe.cli.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real terminal, in a tmux server of its own. */
public final class Tmux implements AutoCloseable {
    private final Path folder;

    /** Runs a command with the folder as its home and first on its PATH. */
    public Tmux(Path folder, String command) {
        this.folder = folder;
        call("new-session", "-d", "-x", "100", "-y", "30", "-c", folder.toString(), "exec " + command);
    }

    public String call(String... arguments) {
        List<String> command = new ArrayList<>(List.of(Needs.program("tmux").toString(), "-u", "-f", "/dev/null"));
        command.addAll(List.of("-S", folder.resolve("tmux-" + hashCode()).toString()));
        command.addAll(List.of(arguments));
        Child.Result result = Child.run(
                Map.of(
                        "HOME",
                        folder.toString(),
                        "PATH",
                        folder + ":" + System.getenv("PATH"),
                        "LC_ALL",
                        "C.UTF-8",
                        "NO_COLOR",
                        "",
                        "SHELL",
                        "/bin/sh"),
                command);
        assertThat(result.status()).as(result.err()).isZero();
        return result.out();
    }

    /** Sends texts, and keys by their names in tmux. */
    public Tmux send(String... keys) {
        call(Stream.concat(Stream.of("send-keys", "--"), Stream.of(keys)).toArray(String[]::new));
        return this;
    }

    /** Waits until a regular expression is found on the screen. */
    public Tmux shows(String pattern) {
        Await.until(
                () -> "no '" + pattern + "' in\n" + call("capture-pane", "-p"),
                () -> Pattern.compile(pattern)
                        .matcher(call("capture-pane", "-p"))
                        .find());
        return this;
    }

    @Override
    public void close() {
        long pane = Long.parseLong(call("display", "-p", "#{pane_pid}").strip());
        ProcessHandle.of(pane).ifPresent(shell -> shell.descendants().forEach(ProcessHandle::destroyForcibly));
        call("kill-server");
    }
}
