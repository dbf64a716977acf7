package dev.floe.cli.packaging;

import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** A command's help in roff. picocli's own generator writes AsciiDoc, which would bring Ruby into the build. */
record ManPage(CommandSpec command) {
    String name() {
        return command.qualifiedName("-");
    }

    String text(String version) {
        Help help = command.commandLine().getHelpFactory().create(command, Help.defaultColorScheme(Help.Ansi.OFF));
        StringBuilder page = new StringBuilder();
        page.append(".TH %s 1 \"\" \"Floe %s\"\n".formatted(name().toUpperCase(Locale.ROOT), version));
        page.append(".SH NAME\n").append(escape(name() + " - " + summary(command)));
        page.append(".SH SYNOPSIS\n.nf\n");
        help.synopsis(0).lines().forEach(line -> page.append(escape(line.replaceFirst("^ {7}(?! )", ""))));
        page.append(".fi\n.SH DESCRIPTION\n")
                .append(prose(command.usageMessage().description()));
        page.append(".SH OPTIONS\n").append(arguments());
        if (!help.footer().isBlank())
            page.append(".SH NOTES\n.nf\n")
                    .append(escape(help.footer().strip()))
                    .append(".fi\n");
        if (command.parent() != null) page.append(".SH SEE ALSO\n.BR floe (1)\n");
        if (!command.subcommands().isEmpty()) page.append(".SH COMMANDS\n");
        for (CommandLine subcommand : command.subcommands().values()) {
            CommandSpec spec = subcommand.getCommandSpec();
            page.append(item(new ManPage(spec).name() + "(1)", summary(spec)));
        }
        return page.toString();
    }

    private String arguments() {
        StringBuilder items = new StringBuilder();
        for (PositionalParamSpec parameter : command.positionalParameters()) {
            if (!parameter.hidden()) items.append(item(parameter.paramLabel(), parameter.description()));
        }
        for (OptionSpec option : command.options()) {
            String value = option.arity().max() > 0 ? " " + option.paramLabel() : "";
            if (!option.hidden()) items.append(item(String.join(", ", option.names()) + value, option.description()));
        }
        return items.toString();
    }

    private static String summary(CommandSpec command) {
        String[] description = command.usageMessage().description();
        return description.length == 0 ? "" : description[0].split("%n|\n", -1)[0];
    }

    private static String item(String term, String... description) {
        return ".TP\n\\fB" + escape(term).stripTrailing() + "\\fR\n" + prose(description);
    }

    private static String prose(String... lines) {
        return escape(String.join("\n", lines).replace("%n", "\n").replace("%%", "%"));
    }

    private static String escape(String text) {
        return text.replace("\\", "\\e")
                        .replace("-", "\\-")
                        .replace("'", "\\(aq")
                        .replaceAll("(?m)^\\.", "\\\\&.") + "\n";
    }
}
