package dev.floe.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The RPC service of docs/examples, whose two programs need each other. */
class RpcExampleIT {
    private static final String ENGINE = System.getProperty("java.class.path");

    @TempDir
    static Path classes;

    @TempDir
    Path folder;

    @BeforeAll
    static void compile() throws IOException {
        String examples = Page.DOCS.resolve("examples").toString();
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-cp", ENGINE, "-sourcepath", examples, "-d", classes.toString()));
        for (String name : List.of("RpcScenario.java", "RpcStuck.java")) {
            try (InputStream source = Objects.requireNonNull(RpcExampleIT.class.getResourceAsStream(name + ".txt"))) {
                Files.copy(source, classes.resolve(name));
            }
            arguments.add(classes.resolve(name).toString());
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
    }

    private Map<String, String> environment() {
        return Map.of("FLOE_DIR", folder.toString(), "RPC_SECRET", "a secret of the test's own");
    }

    private static List<String> java(String... words) {
        List<String> command = new ArrayList<>(List.of(
                Child.JAVA,
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classes + ":" + ENGINE));
        command.addAll(List.of(words));
        return command;
    }

    private String floe(String... words) {
        List<String> line = new ArrayList<>(List.of(words));
        line.addAll(List.of("--state-dir", folder.toString()));
        return Cli.call(line.toArray(String[]::new)).out();
    }

    @Test
    void callsMeetErrorsDeadlinesBackPressureAndAShutdown() {
        Child.Result result = Child.run(environment(), java("-Dfloe.mca.transport=tcp", "RpcScenario"));
        assertThat(result.err()).isEmpty();
        assertThat(result.out().lines())
                .containsExactly(
                        "0 bytes",
                        "500000 bytes",
                        "java.lang.IllegalStateException: java.lang.IllegalArgumentException: the call is too long",
                        "java.lang.IllegalStateException: java.lang.ArithmeticException: unlucky",
                        "java.util.concurrent.TimeoutException",
                        "java.util.concurrent.RejectedExecutionException: the server is behind",
                        "[1000 bytes]",
                        "7 bytes",
                        "PEER_CLOSED");
    }

    @Test
    void whyLeadsFromACallWithoutAReplyToTheServersThreads() {
        try (Child dropping = stuck("dropping", "drop");
                Child blocking = stuck("blocking", "block");
                Child idle = stuck("idle", "none")) {
            for (Child each : List.of(dropping, blocking, idle)) each.awaitOutput("called");
            assertThat(awaitWhy("dropping", "unanswered"))
                    .contains("it has sent 4 messages there, and received 3", "has received all that came")
                    .doesNotContain("backlog", "RpcServer.serve");
            assertThat(awaitWhy("blocking", "unanswered"))
                    .contains("has 6 messages of this client still to receive", "backlog: rank 0 is 6 messages behind")
                    .containsPattern("\\(pid \\d+\\): thread .* and 3 more are at RpcStuck.lookUp\\(")
                    .containsPattern("\n  thread .* and 3 more are at RpcStuck.lookUp\\(");

            // Its reader of replies has waited for long already, but only the call's age counts.
            assertThat(floe("why", "idle")).doesNotContain("unanswered", "backlog");
            long asked = System.nanoTime();
            idle.type("call\n");
            assertThat(awaitWhy("idle", "unanswered")).contains("is at RpcStuck.lookUp(");
            assertThat(Duration.ofNanos(System.nanoTime() - asked)).isGreaterThan(Duration.ofSeconds(4));
        }
    }

    private Child stuck(String name, String how) {
        return Child.start(
                environment(),
                Child.java(Main.class, "run", "--name", name, "-cp", classes.toString(), "RpcStuck", how));
    }

    private String awaitWhy(String job, String finding) {
        Await.until(finding + " in " + job, () -> floe("why", job).contains(finding));
        return floe("why", job);
    }

    @Test
    void aServerThatNoClientHasCalledIsOnlyIdleInItsReport(@TempDir Path recording) {
        String[] run = {"run", "--record", recording.toString(), "-cp", classes.toString(), "RpcStuck", "alone"};
        assertThat(Child.run(environment(), Child.java(Main.class, run)).status())
                .isZero();
        assertThat(Cli.call("report", recording.toString()).out())
                .contains("awaiting-client")
                .doesNotContain("late-sender", "sent late");
    }

    @Test
    void theToolsSeeTheServerAndASignalEndsItCleanly() {
        List<String> run = Child.java(
                Main.class, "run", "-n", "1", "--name", "capitals", "-cp", classes.toString(), "RpcServer", "0");
        try (Child server = Child.start(environment(), run)) {
            server.awaitOutput("\n");
            String port = server.out().strip().replace("serving on port ", "");
            assertThat(Child.run(environment(), java("RpcClient", port, "2000")))
                    .isEqualTo(new Child.Result(0, "the last answer is CALL 2000\n", ""));
            assertThat(floe("why", "capitals")).contains("healthy");
            assertThat(floe("inspect", "capitals", "vars"))
                    .containsPattern("protocol_tag_unexpected_budget +16m +default; worker 0 has 64k");
            assertThat(floe("metrics")).containsPattern("floe_received_messages_total\\{name=.capitals.*} 2000\n");
            Child.signal(server.pid(), "TERM");
            assertThat(server.finish().err().lines()).singleElement().asString().contains("SIGTERM");
            assertThat(folder).isEmptyDirectory();
        }
    }
}
