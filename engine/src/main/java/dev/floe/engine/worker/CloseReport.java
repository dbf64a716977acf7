package dev.floe.engine.worker;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.protocol.tag.UnexpectedMessage;
import dev.floe.engine.state.ErrorLog;
import dev.floe.engine.text.Log;
import dev.floe.engine.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Says what a close left behind. */
final class CloseReport {
    private static final int MAX_LINES = 10;

    private CloseReport() {}

    static RequestException timeout(String action, List<String> unfinished) {
        if (Thread.currentThread().isInterrupted()) {
            return new RequestException(
                    RequestException.Kind.INTERRUPTED,
                    -1,
                    action + " was interrupted; still pending:" + list(unfinished));
        }
        return new RequestException(
                RequestException.Kind.TIMEOUT, -1, action + " ran out of time; still pending:" + list(unfinished));
    }

    static void warnOfUndelivered(List<String> undelivered) {
        if (undelivered.isEmpty()) return;
        warn(
                "undelivered",
                "closed after " + WorkerVariables.CLOSE_TIMEOUT.name() + " without delivering:" + list(undelivered));
    }

    static void warnOfUnmatched(List<UnexpectedMessage> messages) {
        if (messages.isEmpty()) return;
        List<String> lines = new ArrayList<>();
        for (UnexpectedMessage message : messages) {
            String kind = message.context % 2 == 1 ? "of a collective" : "tag " + message.tag;
            lines.add("from " + message.sender().label() + ", " + kind + ", " + message.length + " bytes");
        }
        warn("unmatched", "closed with " + Text.count(messages.size(), "unmatched message") + ":" + list(lines));
    }

    private static void warn(String kind, String message) {
        ErrorLog.record(kind, -1, message);
        Log.warn(message);
    }

    private static String list(List<String> lines) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (String line : lines) counts.merge(line, 1, Integer::sum);
        StringBuilder text = new StringBuilder();
        counts.entrySet().stream()
                .limit(MAX_LINES)
                .forEach(each -> text.append("\n  ")
                        .append(each.getKey())
                        .append(each.getValue() > 1 ? " (" + each.getValue() + " times)" : ""));
        if (counts.size() > MAX_LINES)
            text.append("\n  and ").append(counts.size() - MAX_LINES).append(" more");
        return text.toString();
    }
}
