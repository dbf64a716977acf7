package dev.floe.probes.library;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What an installed library said about itself.
 *
 * @param build further lines about its version and configuration
 * @param readings for UCX, how it read each {@code NAME=VALUE} that it was asked to try; a rejected one is missing
 */
public record LibraryReport(
        String version,
        List<String> build,
        List<Parameter> variables,
        List<PerformanceVariable> performanceVariables,
        List<Category> categories,
        List<Provider> providers,
        Map<String, String> readings)
        implements Serializable {

    /** An MPI_T performance variable. Its {@code kind} is its class, such as {@code counter}. */
    public record PerformanceVariable(
            String name, String kind, String type, int level, boolean readOnly, boolean continuous, String help)
            implements Serializable {}

    /** An MPI_T category, with the numbers of its members. */
    public record Category(String name, int variables, int performanceVariables, int categories, String help)
            implements Serializable {}

    /** A libfabric provider, a UCX transport or an Open MPI component, on one device if it has any. */
    public record Provider(String name, String device, String detail) implements Serializable {}

    /** The report of a library that has no MPI_T. */
    static LibraryReport of(
            String version, List<Parameter> variables, List<Provider> providers, Map<String, String> readings) {
        return new LibraryReport(version, List.of(), variables, List.of(), List.of(), providers, readings);
    }
}
