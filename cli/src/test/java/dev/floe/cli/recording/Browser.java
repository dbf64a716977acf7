package dev.floe.cli.recording;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.floe.engine.os.Platform;
import dev.floe.testing.Await;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A headless Chromium, driven through its DevTools protocol on a pipe. */
final class Browser implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Child chromium;
    private String session = "";
    private int lastId;

    Browser(Path profile) {
        // It takes commands on descriptor 3 and answers on 4.
        List<String> command = new ArrayList<>(List.of(
                "sh",
                "-c",
                "exec \"$@\" 3<&0 4>&1 1>&2",
                "sh",
                Needs.program("chromium").toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + profile,
                "--window-size=1200,1600",
                "--remote-debugging-pipe"));
        if (Platform.userId() == 0) command.add("--no-sandbox");
        chromium = Child.start(Map.of(), command);
    }

    /** Opens a report's page, and waits for its timeline. */
    void open(Path page) {
        session = "";
        String target = call("Target.createTarget", Map.of("url", page.toUri().toString()))
                .get("targetId")
                .asText();
        session = call("Target.attachToTarget", Map.of("targetId", target, "flatten", true))
                .get("sessionId")
                .asText();
        Await.until("the timeline is drawn", () -> !text("#timeline-status").isEmpty());
    }

    String text(String selector) {
        return evaluate("document.querySelector('" + selector + "')?.textContent ?? ''")
                .asText();
    }

    JsonNode evaluate(String expression) {
        return call("Runtime.evaluate", Map.of("expression", expression, "returnByValue", true))
                .at("/result/value");
    }

    /** Does something with the mouse, at a part of an element's width and some pixels below its top. */
    void mouse(String type, String selector, double across, int down, Map<String, Object> details) {
        JsonNode box = evaluate("document.querySelector('" + selector + "').getBoundingClientRect().toJSON()");
        Map<String, Object> event = new HashMap<>(details);
        event.putAll(Map.of(
                "type",
                type,
                "x",
                box.get("x").asDouble() + across * box.get("width").asDouble(),
                "y",
                box.get("y").asDouble() + down));
        call("Input.dispatchMouseEvent", event);
    }

    /** Presses the left button in one place and lets it go in another, as the first or second click. */
    void drag(String selector, double from, double to, int down, int click) {
        Map<String, Object> left = Map.of("button", "left", "clickCount", click);
        mouse("mousePressed", selector, from, down, left);
        mouse("mouseReleased", selector, to, down, left);
    }

    void press(String key) {
        call("Input.dispatchKeyEvent", Map.of("type", "keyDown", "key", key));
    }

    private JsonNode call(String method, Map<String, Object> parameters) {
        ObjectNode request = JSON.createObjectNode().put("id", ++lastId).put("method", method);
        request.set("params", JSON.valueToTree(parameters));
        if (!session.isEmpty()) request.put("sessionId", session);
        chromium.type(request + "\0");
        String start = "{\"id\":" + lastId + ",";
        Await.until(
                () -> "no answer to " + method + ": " + chromium.err(),
                () -> answer(start).isPresent());
        try {
            return JSON.readTree(answer(start).orElseThrow()).path("result");
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Optional<String> answer(String start) {
        String out = chromium.out();
        int from = out.indexOf(start);
        int to = from < 0 ? -1 : out.indexOf(0, from);
        return to < 0 ? Optional.empty() : Optional.of(out.substring(from, to));
    }

    // Killed, it would still write into its profile while the test deletes that.
    @Override
    public void close() {
        try (chromium) {
            chromium.type("{\"id\":0,\"method\":\"Browser.close\"}\0");
            chromium.finish();
        }
    }
}
