package dev.floe.cli.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.cli.Main;
import dev.floe.testing.Child;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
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
        Path scenario = classes.resolve("RpcScenario.java");
        try (InputStream source =
                Objects.requireNonNull(RpcExampleIT.class.getResourceAsStream("RpcScenario.java.txt"))) {
            Files.copy(source, scenario);
        }
        String examples = Page.DOCS.resolve("examples").toString();
        String[] arguments = {
            "-proc:none", "-cp", ENGINE, "-sourcepath", examples, "-d", classes.toString(), scenario.toString()
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments))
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
