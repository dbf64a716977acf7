package dev.floe.cli.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scripts and completion, which need no terminal. */
class ShellIT {
    @TempDir
    static Path folder;

    static LiveJob job;

    @BeforeAll
    static void startJob() throws IOException {
        job = LiveJob.start(folder, 2);
    }

    @AfterAll
    static void endJob() {
        job.close();
    }

    private static Child.Result script(String text, String... arguments) {
        InputStream own = System.in;
        System.setIn(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
        try {
            return Cli.call(
                    Stream.concat(Stream.of("shell", "--state-dir", job.state().toString()), Stream.of(arguments))
                            .toArray(String[]::new));
        } finally {
            System.setIn(own);
        }
    }

    private static List<String> complete(String line) {
        String inFolder = line.replaceFirst("^(inspect|set|explain) ", "$1 --state-dir " + job.state() + " ");
        return Cli.call("completion", "--line=floe " + inFolder)
                .out()
                .lines()
                .map(each -> each.split("\t", -1)[0])
                .toList();
    }

    @Test
    void commandsUseTheCurrentTarget() {
        Child.Result result = script(
                "use\ninspect queues\nuse :0\nuse\nuse :\nuse\nuse --none\nuse\n",
                Long.toString(job.rank(1).pid()));
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out())
                .startsWith("stencil:1\n")
                .containsPattern("1 +unexpected +0 +77")
                .doesNotContainPattern("\n +0 ")
                .endsWith("stencil:0\nstencil\nThere is no current target.\n");
    }

    @Test
    void aScriptAsEditorsSaveItGivesTheSameResult() {
        Child.Result clean = script("use stencil:1\nuse\n");
        assertThat(clean.out()).isEqualTo("stencil:1\n");
        assertThat(script("use stencil:1\ruse\r")).isEqualTo(clean);
        assertThat(script("\ufeff#!/usr/bin/env floe\r\n\r\n$ floe use\u00a0'stencil:1'  # it's late \r\n\tuse"))
                .isEqualTo(clean);
    }

    @Test
    void aScriptGoesOnAfterAMistakeButNotAfterAWrongTarget() {
        Child.Result result = script("inspcet\nps 'open\nuse stencil\nuse\nuse other\nuse\n");
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEqualTo("stencil\n");
        assertThat(result.err())
                .contains(
                        "no command 'inspcet'", "inspect", "inside a quotation", "line 2 failed", "stopped at line 5");
        assertThat(script("floe use other\nuse\n").out()).isEmpty();
        assertThat(script("inspcet\nexit # 0\n").status()).isEqualTo(2);
        assertThat(script("exit 7\nuse\n")).isEqualTo(new Child.Result(7, "", ""));
    }

    @Test
    void opensASnapshot() {
        Path file = folder.resolve("a b.snapshot");
        Child.Result result =
                script("snapshot -o '" + file + "'\nuse '" + file + "'\nuse :1\nuse\ninspect queues\n", "stencil");
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out()).contains("a b.snapshot:1\n").containsPattern("1 +unexpected +0 +77");
    }

    @Test
    void watchRepeatsAndHelpLists() {
        assertThat(script("watch -n 10ms --count 3 use\n", "stencil").out()).isEqualTo("stencil\n".repeat(3));
        assertThat(script("help\nhelp watch\n").out()).contains("why", "use", "--interval");
    }

    @Test
    void completesCommandsOptionsAndLiveNames() {
        assertThat(complete("ins")).containsExactly("inspect");
        assertThat(complete("top --re")).contains("--read-only");
        assertThat(complete("top --view=tr")).containsExactly("--view=traffic");
        assertThat(complete("inspect ")).contains("stencil", "pools");
        assertThat(complete("inspect stencil:")).containsExactly("stencil:0", "stencil:1");
        assertThat(complete("inspect stencil pools --name ")).contains("unexpected-64");
        assertThat(complete("explain stencil --peer ")).containsExactly("0", "1");
        assertThat(complete("set stencil ")).contains("fault_exit").doesNotContain("transport");
        assertThat(complete("set stencil:1 fault_exit ")).containsExactlyInAnyOrder("true", "false");
        assertThat(complete("run --mca fault_action backtrace,f")).containsExactly("backtrace,freeze");
        assertThat(complete("run --mca transport ^t")).containsExactly("^tcp");
        assertThat(complete("info --param tra")).containsExactly("transport");
        assertThat(complete("triage ")).isEmpty();
    }

    @Test
    void completesANativeLibrarysVariables() {
        assertThat(complete("info --of ucx --prefix " + Needs.library("ucx") + " -F UCX_TL"))
                .contains("UCX_TLS");
    }
}
