package dev.floe.cli.info;

import dev.floe.cli.kit.Style;
import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Resolved;
import dev.floe.probes.library.OwnCatalog;
import dev.floe.probes.library.Parameter;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Prints variables as {@code ucx_info -c} or {@code ompi_info --param} would.
 *
 * @param own whether they are Floe's, of which more is known
 */
record VariableListing(List<Parameter> variables, VariableOptions options, boolean own) {
    private static final List<String> AUDIENCES = List.of("user", "tuner", "dev");
    private static final List<String> DEPTHS = List.of("basic", "detail", "all");
    private static final Pattern WRAP = Pattern.compile("(.{1,96})(?:\\s+|$)");

    Section section(boolean described) {
        return new Section(
                "variables",
                () -> variables.stream().map(this::json).toList(),
                out -> variables.forEach(variable -> {
                    if (described) describe(out, variable);
                    else configure(out, variable);
                }),
                out -> variables.forEach(variable -> parsable(out, variable)));
    }

    private void configure(PrintWriter out, Parameter variable) {
        if (options.documented) {
            out.println("#");
            wrap(variable.help()).forEach(line -> out.println(Style.DIM.of(("# " + line).strip())));
            out.println("#");
            details(variable)
                    .forEach((label, text) ->
                            out.println(Style.DIM.of("# %-10s %s".formatted(label + ":", Text.printable(text)))));
            out.println("#");
        }
        // Loading the listing again must not set a name that is on its way out.
        boolean comment = variable.source().equals("default")
                && (options.commentDefaults || (variable.deprecated() && (own || variable.hidden())));
        boolean quote = own
                && (variable.value().contains("#")
                        || !variable.value().equals(variable.value().strip()));
        String value = quote ? '"' + variable.value() + '"' : variable.value();
        out.println(Text.printable((comment ? "# " : "") + variable.name() + "=" + value));
        if (options.documented) out.println();
    }

    private void describe(PrintWriter out, Parameter variable) {
        out.println("MCA %s %s: parameter \"%s\" (current value: \"%s\", data source: %s, level: %s, type: %s)"
                .formatted(
                        Text.printable(variable.framework()),
                        Text.printable(variable.component()),
                        Style.BOLD.of(variable.name()),
                        Text.printable(variable.value()),
                        Text.printable(variable.source()),
                        level(variable),
                        Text.printable(variable.type())));
        wrap(variable.help()).forEach(line -> out.println("    " + Text.printableLines(line)));
        Map<String, String> details = details(variable);
        List.of("source", "level").forEach(details::remove);
        details.remove("syntax", variable.type());
        Section.printFacts(out, "    ", details);
    }

    private Map<String, String> details(Parameter variable) {
        Map<String, String> details = new LinkedHashMap<>();
        Optional<Resolved> resolved = resolved(variable);
        details.put("syntax", resolved.map(known -> known.variable().allowed()).orElse(variable.type()));
        if (!own && !variable.choices().isEmpty() && !variable.type().contains("|"))
            details.put("values", String.join(", ", choices(variable)));
        resolved.ifPresent(known -> details.put("default", known.variable().defaultText()));
        details.put("level", level(variable));
        details.put("scope", variable.scope());
        details.put("source", variable.source());
        details.put("shadows", String.join(", ", shadowed(variable)));
        details.put("set by", String.join(", ", variable.synonyms()));
        if (variable.synonymOf() != null) details.put("stands for", variable.synonymOf());
        if (variable.deprecated()) details.put("deprecated", "yes");
        details.values().removeIf(String::isEmpty);
        return details;
    }

    private void parsable(PrintWriter out, Parameter variable) {
        List<String> fields = new ArrayList<>();
        fields.add("value:" + (variable.value().contains(":") ? '"' + variable.value() + '"' : variable.value()));
        fields.add("source:" + variable.source());
        fields.add("status:" + (variable.scope().matches("constant|read-?only") ? "read-only" : "writeable"));
        fields.add("level:" + variable.level());
        if (!variable.help().isEmpty()) fields.add("help:" + variable.help().replaceAll("\\s+", " "));
        variable.choices().forEach(choice -> fields.add("enumerator:value:" + choice.number() + ":" + choice.name()));
        fields.add("deprecated:" + (variable.deprecated() ? "yes" : "no"));
        fields.add("type:" + variable.type());
        variable.synonyms().forEach(name -> fields.add("synonym:name:" + name));
        if (variable.synonymOf() != null) fields.add("synonym_of:name:" + variable.synonymOf());
        fields.add("disabled:false");
        String start = String.join(":", "mca", variable.framework(), variable.component(), "param", variable.name());
        fields.forEach(field -> out.println(Text.printable(start + ":" + field)));
    }

    private Map<String, Object> json(Parameter variable) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("name", variable.name());
        json.put("value", variable.value());
        json.put("source", variable.source().replaceFirst(" \\(.*", ""));
        json.put("origin", variable.source());
        resolved(variable).ifPresent(known -> {
            json.put("default", known.variable().defaultText());
            json.put("shadowed", shadowed(variable));
        });
        json.put("type", variable.type());
        json.put("level", variable.level());
        json.put("scope", variable.scope());
        json.put("framework", variable.framework());
        json.put("component", variable.component());
        json.put("choices", choices(variable));
        json.put("synonyms", variable.synonyms());
        json.put("synonymOf", variable.synonymOf());
        json.put("deprecated", variable.deprecated());
        json.put("hidden", variable.hidden());
        json.put("help", variable.help());
        return json;
    }

    private Optional<Resolved> resolved(Parameter variable) {
        return own ? OwnCatalog.registry().find(variable.name()) : Optional.empty();
    }

    private List<String> shadowed(Parameter variable) {
        return resolved(variable).stream()
                .flatMap(known -> known.shadowed().stream())
                .map(setting -> "'" + setting.text() + "' from " + setting.origin())
                .toList();
    }

    private static List<String> choices(Parameter variable) {
        return variable.choices().stream().map(Parameter.Choice::name).toList();
    }

    private static String level(Parameter variable) {
        return variable.level() + " " + AUDIENCES.get((variable.level() - 1) / 3) + "/"
                + DEPTHS.get((variable.level() - 1) % 3);
    }

    private static List<String> wrap(String help) {
        return help.lines()
                .flatMap(line -> WRAP.matcher(line).replaceAll("$1\n").lines())
                .toList();
    }
}
