package dev.floe.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.testing.Await;
import dev.floe.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code floe why} says of real programs with callbacks, handlers, futures and listeners. */
class AsyncWhyIT {
    @TempDir
    Path folder;

    private Scene start(String name, int ranks) {
        return Scene.start(folder, AsyncScenes.class, name, ranks);
    }

    @ParameterizedTest
    @CsvSource({
        "callback, unless a handler or a callback acts",
        "handler, unless a handler or a callback acts",
        "listener, unless a caller of a listener",
        "slow-handler, is in the handler of active message 1 from rank 2"
    })
    void aProgramThatGoesOnToFinishIsNoDeadlock(String name, String words) throws IOException {
        try (Scene scene = start(name, 3)) {
            assertThat(scene.await("why", words).out()).contains("(3 ranks): waiting");
            String snapshot = folder.resolve("now.snapshot").toString();
            scene.floe("snapshot", "-o", snapshot);
            assertThat(scene.floe("why", snapshot).out()).contains("(3 ranks): waiting");
            Files.createFile(folder.resolve("go"));
            Child.Result end = scene.launcher().finish();
            assertThat(end.status()).as(end.err()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource({"futures, has a request pending", "probes, polls", "tests, polls"})
    void ranksThatNeverBlockAreAPossibleDeadlock(String name, String verb) {
        try (Scene scene = start(name, 2)) {
            Child.Result why = scene.await("why", "possible-deadlock: ranks 0-1 wait for each other");
            assertThat(why.out())
                    .containsPattern("rank 1 " + verb + " for tag 7 from rank 0, .* at .*AsyncScenes.play");
        }
    }

    @Test
    void aDeadlockIsProvedThoughMessagesHaveFilledTheQueues() {
        try (Scene scene = start("full", 2)) {
            scene.await("why", "(2 ranks): deadlock", "rank 1 waits in receive for tag 7 from rank 0");
        }
    }

    @Test
    void twoServicesThatWaitForEachOtherAreAPossibleDeadlock() {
        try (Scene server = start("waiting-server", 1);
                Scene client = start("waiting-client", 1)) {
            assertThat(client.await("why waiting-client", "possible-deadlock: 2 workers wait for each other")
                            .out())
                    .containsPattern("waiting-server \\(pid \\d+\\): .* for tag 5 from endpoint 1")
                    .containsPattern("AsyncScenes.awaitReply\\(.*\\) < .*AsyncScenes.call\\(");
            server.await("why waiting-server", "possible-deadlock");
        }
    }

    @Test
    void aClientsWaitLeadsToTheServersBlockedHandler() {
        try (Scene server = start("plain-server", 1);
                Scene client = start("blocking-client", 1)) {
            assertThat(client.await("why blocking-client", "blocked-handler", "AsyncScenes.lookUp(")
                            .out())
                    .containsPattern(
                            "waits for plain-server \\(pid \\d+\\), which has stood still for .* active message 3 from endpoint 1");
            server.await("why plain-server", "blocked-handler", "AsyncScenes.lookUp(");
            assertThat(client.floe("stacks", "blocking-client").out())
                    .contains("thread \"virtual #")
                    .doesNotContain("fault");
        }
    }

    @Test
    void aReplyThatNeverComesHasItsAgeItsPeerAndItsSite() {
        try (Scene _ = start("plain-server", 1);
                Scene client = start("asking-client", 1);
                Scene _ = start("callback-client", 1);
                Scene _ = start("undriven-client", 1)) {
            assertThat(client.await("why asking-client", "unanswered").out())
                    .containsPattern("reply from endpoint 1 at 127.0.0.1:\\d+ that has not come in [\\d.]+ s")
                    .containsPattern("started at .*AsyncScenes.call\\(")
                    .contains("has 1 message of this client still to receive");
            assertThat(client.await("why callback-client", "unanswered").out())
                    .containsPattern("reply from endpoint 1 at 127.0.0.1:\\d+ that has not come in [\\d.]+ s")
                    .containsPattern("started at .*AsyncScenes.askWithCallback\\(");
            assertThat(client.await("why undriven-client", "undriven-worker").out())
                    .containsPattern("has not driven its worker for [\\d.]+ s")
                    .contains("with endpoint 1 at 127.0.0.1:", "and tag 2");
        }
    }

    @Test
    void aConsumerThatIsBehindIsTold() {
        try (Scene server = start("plain-server", 1);
                Scene _ = start("flooding-client", 1)) {
            server.await("why plain-server", "backlog: rank 0 is 5500 messages behind", "5500 from endpoint 1");
            assertThat(server.await("top --once --view=traffic plain-server", "Clients")
                            .out())
                    .containsPattern("1 +127.0.0.1:\\d+ .* 5.5k +0 +5500 ");
        }
    }

    @Test
    void whatAHandlerThrewKeepsItsStackAndItsCause() {
        try (Scene server = start("plain-server", 1);
                Scene _ = start("bad-client", 1)) {
            server.launcher().awaitOutput("Caused by: java.lang.NumberFormatException");
            assertThat(server.launcher().err()).contains("AsyncScenes.parse(", "AsyncScenes.lambda$serve");
        }
    }

    @Test
    void requestsThatPileUpAreALikelyLeak() {
        try (Scene _ = start("plain-server", 1);
                Scene client = start("leaking-client", 1)) {
            assertThat(client.await("why leaking-client", "request-leak").out())
                    .containsPattern("started at .*AsyncScenes.call\\(");
        }
    }

    @Test
    void anIdleServiceHasNoFinding() {
        try (Scene server = start("idle-server", 1);
                Scene client = start("idle-client", 1)) {
            client.await("inspect idle-client queues", "posted");
            assertNoFindings(server, client);
        }
    }

    private void assertNoFindings(Scene server, Scene client) {
        try (Scene _ = start("logging-client", 1)) {
            Await.until(
                    "every limit of age has passed",
                    () -> client.json("ps").size() == 3
                            && client.json("inspect", "logging-client", "queues").findValues("ageMillis").stream()
                                    .anyMatch(age -> age.asLong() > 6000));
            assertThat(server.json("why", "idle-server").get("findings")).isEmpty();
            assertThat(client.json("why", "idle-client").get("findings")).isEmpty();
            assertThat(client.json("why", "logging-client").get("findings")).isEmpty();
        }
    }
}
