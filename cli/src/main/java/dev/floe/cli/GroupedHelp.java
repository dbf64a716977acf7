package dev.floe.cli;

import dev.floe.engine.schema.Column;
import dev.floe.probes.os.OwnFiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Help;
import picocli.CommandLine.IHelpFactory;
import picocli.CommandLine.Model.CommandSpec;

/**
 * Help that groups the commands by task and ends with examples. Both come from {@code help.txt}, where a heading is
 * followed by its commands, indented once, and a command by its examples, indented twice.
 */
final class GroupedHelp extends Help {
    /** Makes help only when some is asked for, so that a command's start does not read the file. */
    static final class Factory implements IHelpFactory {
        @Override
        public Help create(CommandSpec command, ColorScheme colors) {
            return of(command, colors);
        }
    }

    record Entry(String heading, String command, List<String> examples) {}

    private GroupedHelp(CommandSpec command, ColorScheme colors) {
        super(command, colors);
    }

    // With this in the factory, verifying it would load picocli's help at every start.
    private static Help of(CommandSpec command, ColorScheme colors) {
        return new GroupedHelp(command, colors);
    }

    static List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        String heading = "";
        for (String line :
                OwnFiles.resource(GroupedHelp.class, "help.txt").lines().toList()) {
            if (line.startsWith("    ")) entries.getLast().examples().add(line.strip());
            else if (line.startsWith("  ")) entries.add(new Entry(heading, line.strip(), new ArrayList<>()));
            else heading = line;
        }
        return entries;
    }

    @Override
    public String commandListHeading(Object... parameters) {
        return subcommands().isEmpty() ? "" : "\n";
    }

    @Override
    public String commandList() {
        Map<String, Help> left = new LinkedHashMap<>(subcommands());
        Map<String, Map<String, Help>> groups = new LinkedHashMap<>();
        for (Entry entry : entries()) {
            Help command = left.get(entry.command());
            // The shell adds commands of its own, one of them under the name 'watch'.
            if (command == null || !(command.commandSpec().commandLine().getHelpFactory() instanceof Factory)) continue;
            groups.computeIfAbsent(entry.heading(), _ -> new LinkedHashMap<>()).put(entry.command(), command);
            left.remove(entry.command());
        }
        if (!left.isEmpty()) groups.put("Other commands:", left);
        return groups.entrySet().stream()
                .map(group -> group.getKey() + "\n" + table(group.getValue()))
                .collect(Collectors.joining("\n"));
    }

    // Picocli's own list would give each group a column of another width.
    private String table(Map<String, Help> commands) {
        int names = 4
                + subcommands().keySet().stream().mapToInt(String::length).max().orElse(0);
        TextTable table = TextTable.forColumns(
                colorScheme(),
                new Column(names, 2, Column.Overflow.SPAN),
                new Column(commandSpec().usageMessage().width() - names, 0, Column.Overflow.WRAP));
        table.indentWrappedLines = 0;
        commands.values().forEach(command -> {
            String[] description = command.commandSpec().usageMessage().description();
            table.addRowValues(
                    command.commandNamesText(", "),
                    colorScheme().text(description[0].split("%n", -1)[0]));
        });
        return table.toString();
    }

    @Override
    public String footer(Object... parameters) {
        if (commandSpec().parent() == null) return "\n'floe COMMAND --help' has a command's options and examples.\n";
        return super.footer(parameters)
                + entries().stream()
                        .filter(entry -> entry.command().equals(commandSpec().name()))
                        .map(entry -> (entry.examples().size() == 1 ? "\nExample:\n" : "\nExamples:\n")
                                + String.join("\n", entry.examples()).indent(2))
                        .collect(Collectors.joining());
    }
}
