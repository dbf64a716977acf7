package dev.floe.probes.crash.cause;

import dev.floe.probes.os.OwnFiles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The messages that Floe knows. */
public final class Signatures {
    private static final Pattern HEAD = Pattern.compile("([a-z]++)(\\?)? ([^:]++): (.++)");
    private static final String ADVICE = "    -> ";

    static final List<Signature> ALL = load();

    private Signatures() {}

    /** One for each signature, in their order. */
    public static List<String> keywords() {
        return ALL.stream().map(Signature::keyword).toList();
    }

    private static List<Signature> load() {
        Deque<String> lines = OwnFiles.resource(Signatures.class, "signatures.txt")
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .collect(Collectors.toCollection(ArrayDeque::new));
        List<Signature> signatures = new ArrayList<>();
        Cause cause = null;
        while (!lines.isEmpty()) {
            String line = lines.removeFirst();
            if (line.equals("[signal]")) cause = null;
            else if (line.startsWith("[")) cause = Cause.valueOf(constant(line.substring(1, line.length() - 1)));
            else signatures.add(signature(cause, line, lines));
        }
        return List.copyOf(signatures);
    }

    private static Signature signature(@Nullable Cause cause, String line, Deque<String> rest) {
        Matcher head = HEAD.matcher(line);
        if (!head.matches() || rest.isEmpty() || !rest.getFirst().startsWith(" "))
            throw new IllegalStateException("expected a signature and its example at: " + line);
        String example = rest.removeFirst().strip().replace("\\n", "\n");
        boolean advises = !rest.isEmpty() && rest.getFirst().startsWith(ADVICE);
        return new Signature(
                cause,
                Weight.valueOf(constant(head.group(1))),
                head.group(2) != null,
                head.group(3),
                Signature.keywordOf(head.group(4)),
                Signature.compile(head.group(4)),
                example,
                advises ? rest.removeFirst().substring(ADVICE.length()) : null);
    }

    private static String constant(String key) {
        return key.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
