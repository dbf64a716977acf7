package dev.floe.probes.library;

import dev.floe.probes.library.Parameter.Choice;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Parses UCX's documented listing, in which a blank line ends each setting and a default is commented out. */
public final class UcxListing {
    private static final Pattern SETTING = Pattern.compile("(# )?(UCX_\\w+)(?:=(.*)| \\(deprecated\\))");
    private static final Pattern ENUMERATION = Pattern.compile("[\\[<]([\\w|-]+)[\\]>]");

    private UcxListing() {}

    public static List<Parameter> parse(String listing, Predicate<String> visible, Set<String> environment) {
        List<Parameter> parameters = new ArrayList<>();
        boolean marksDefaults = listing.contains("#\n# UCX_");
        for (String block : listing.split("\n\n")) {
            List<String> lines = block.lines().toList();
            Matcher setting = SETTING.matcher(lines.isEmpty() ? "" : lines.getLast());
            if (!setting.matches()) continue;
            String name = setting.group(2);
            List<String> inherits = List.of(field(lines, "inherits").split(", ")).stream()
                    .filter(general -> !general.isEmpty())
                    .toList();
            String source = marksDefaults && setting.group(1) == null && setting.group(3) != null ? "file" : "default";
            if (environment.contains(name) || inherits.stream().anyMatch(environment::contains)) source = "environment";
            String syntax = field(lines, "syntax");
            String aliasOf = field(lines, "alias of");
            boolean hidden = !visible.test(name);
            parameters.add(new Parameter(
                    name,
                    Objects.requireNonNullElse(setting.group(3), ""),
                    source,
                    syntax,
                    hidden ? 9 : 1,
                    "readonly",
                    Parameter.groupOf(name),
                    "base",
                    help(lines),
                    choices(syntax),
                    hidden,
                    setting.group(3) == null,
                    inherits,
                    aliasOf.isEmpty() ? null : aliasOf));
        }
        return parameters;
    }

    private static String field(List<String> lines, String label) {
        String start = "# " + label + ":";
        return lines.stream()
                .filter(line -> line.startsWith(start))
                .map(line -> line.substring(start.length()).strip())
                .findFirst()
                .orElse("");
    }

    private static String help(List<String> lines) {
        List<String> text = lines.stream()
                .takeWhile(line -> !line.startsWith("# syntax:"))
                .map(line -> line.replaceFirst("^# ?", ""))
                .toList();
        return String.join("\n", text).strip();
    }

    private static List<Choice> choices(String syntax) {
        Matcher enumeration = ENUMERATION.matcher(syntax);
        if (!enumeration.matches()) return List.of();
        String[] names = enumeration.group(1).split("\\|");
        return IntStream.range(0, names.length)
                .mapToObj(i -> new Choice(i, names[i]))
                .toList();
    }
}
