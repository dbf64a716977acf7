package dev.floe.cli.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Top, the shell and completion as a user meets them. */
class RealTerminalIT {
    private static final String BASH = "bash --norc";
    private static final String SCREEN_STATE = "#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{mouse_sgr_flag}";

    @TempDir
    static Path folder;

    static LiveJob job;

    @BeforeAll
    static void startJob() throws IOException {
        Needs.program("tmux");
        job = LiveJob.start(folder, 2);
        job.floeScript();
    }

    @AfterAll
    static void endJob() {
        if (job != null) job.close();
    }

    @Test
    void topResizesSuspendsAndRestoresTheTerminalWhenItIsTerminated() {
        try (Tmux tmux = new Tmux(folder, BASH)) {
            tmux.send("before=$(stty -g); floe top", "Enter").shows("2 ranks");
            assertThat(tmux.call("display", "-p", SCREEN_STATE).strip()).isEqualTo("1 0 1 1");
            tmux.call("resize-window", "-x", "60", "-y", "15");
            tmux.shows("\n╰─{58}╯\n").send("C-z").shows("Stopped");
            assertThat(tmux.call("display", "-p", SCREEN_STATE).strip()).isEqualTo("0 1 0 0");
            tmux.send("fg; [ $before = $(stty -g) ] && echo restored $((1+1))", "Enter")
                    .shows("q quit");
            tmux.send("Down", "Enter").shows("› rank 1");
            tmux.send("Escape", "3").shows("stencil  (?s).*╭─ Pools");
            long pane = Long.parseLong(tmux.call("display", "-p", "#{pane_pid}").strip());
            ProcessHandle.of(pane).orElseThrow().children().forEach(ProcessHandle::destroy);
            tmux.shows("restored 2");
            assertThat(tmux.call("display", "-p", SCREEN_STATE).strip()).isEqualTo("0 1 0 0");
        }
    }

    @Test
    void topTakesTheMouseAtAnyColumnAndGivesItBack() {
        try (Tmux tmux = new Tmux(folder, BASH)) {
            tmux.call("resize-window", "-x", "260", "-y", "30");
            tmux.send("floe top; echo status $?; floe top --no-mouse", "Enter").shows("2 ranks");
            click(tmux, "7 Vars").shows(" 1/\\d\\d");
            tmux.send("\u001b[<65;250;6M".repeat(3) + "\u001b[<64;250;6M").shows(" 7/\\d\\d");
            click(tmux, "q quit").shows("1 Ranks(?s).*RANK ");
            assertThat(tmux.call("display", "-p", SCREEN_STATE).strip()).isEqualTo("1 0 0 0");
            tmux.send("q").shows("status 0\n[^\n]*[$#]\\s*\\z");
        }
    }

    /** Sends what xterm sends for a press and a release on a text. */
    private static Tmux click(Tmux tmux, String text) {
        List<String> lines = tmux.shows(text).call("capture-pane", "-p").lines().toList();
        String line =
                lines.stream().filter(each -> each.contains(text)).findFirst().orElseThrow();
        String report = "\u001b[<0;" + (line.indexOf(text) + 1) + ";" + (lines.indexOf(line) + 1);
        return tmux.send(report + "M" + report + "m");
    }

    @Test
    void theShellCompletesHighlightsRemembersAndSurvivesCtrlC() throws IOException {
        try (Tmux tmux = new Tmux(folder, BASH)) {
            tmux.send("floe shell; echo status $?", "Enter").shows("floe>");
            tmux.send("use st", "Tab")
                    .shows("use stencil")
                    .send("BSpace", ":1", "Enter")
                    .shows("floe stencil:1>");
            tmux.send("inspect po", "Tab", "--name unexpected-25", "Tab", "Enter")
                    .shows("1 +unexpected-256");
            tmux.send("set fault_ex", "Tab", "f", "Tab", "Enter").shows("rank 1: fault_exit = false");
            tmux.send("nonsense").shows("> nonsense");
            assertThat(tmux.call("capture-pane", "-p", "-e")).contains("\u001b[31mnonsense");
            tmux.send("C-c").shows("stencil:1>\\s*$");
            tmux.send("watch -n 100ms ps", "Enter")
                    .shows("Every 100 ms: ps")
                    .send("C-c")
                    .shows("stencil:1>\\s*$");
            tmux.send("top", "Enter").shows("› rank 1").send("q").shows("stencil:1>\\s*$");
            tmux.send("Up", "Up", "Enter")
                    .shows("\\AEvery 100 ms: ps(?!(?s).*stencil:1>)")
                    .send("C-c")
                    .shows("stencil:1>\\s*$");
            tmux.send("C-d").shows("status 0");
        }
        assertThat(Files.readString(folder.resolve(".floe/shell-history"))).contains("use stencil:1");
    }

    @Test
    void topOpensTheDebuggerOnAFrozenRankAndComesBack(@TempDir Path own) throws IOException {
        try (LiveJob failing = LiveJob.start(own, 2);
                Tmux tmux = new Tmux(own, BASH)) {
            failing.floeScript();
            failing.order("fail");
            tmux.send("floe top; floe attach --debugger shell", "Enter")
                    .shows("FROZEN rank 1")
                    .send("d")
                    .shows("main\\[1]");
            tmux.send("where", "Enter").shows("\\[2] ").send("exit", "Enter").shows("FROZEN rank 1");
            tmux.send("q").shows("floe stencil:1>").send("why", "Enter").shows("peer-frozen|is frozen");
        }
    }

    @Test
    void bashCompletesLiveRanks() {
        try (Tmux tmux = new Tmux(folder, BASH)) {
            completes(tmux.send("source <(floe completion bash)", "Enter"));
        }
    }

    @Test
    void zshCompletesLiveRanks() {
        try (Tmux tmux = new Tmux(folder, Needs.program("zsh") + " -f")) {
            completes(tmux.send("autoload compinit; compinit -u; source <(floe completion zsh)", "Enter"));
        }
    }

    private static void completes(Tmux tmux) {
        tmux.send("echo ready $((1+1))", "Enter").shows("ready 2");
        tmux.send("floe inspect stencil:1", "Tab", "qu", "Tab").shows("floe inspect stencil:1 queues");
    }
}
