package dev.floe.cli.kit;

import picocli.CommandLine.Option;

/** A command that gives its result as text, or as JSON. */
public abstract class QueryCommand extends FloeCommand {
    @Option(names = "--json", description = "Print JSON.")
    protected boolean json;
}
