package dev.floe.probes.settings;

import dev.floe.probes.os.Labelled;

/** Every kind of finding. The manual's table of them is generated from this list. */
public enum Check implements Labelled {
    UNKNOWN_NAME(
            "error",
            "No build or release that Floe knows has this name, so it is ignored. The nearest name is suggested."),
    WRONG_PREFIX(
            "error", "A real name has a misspelt or wrongly cased prefix, as in `PMIx_MCA_gds`, so nothing reads it."),
    INVALID_VALUE("error", "The library rejects the value, or has no such component, transport, provider or module."),
    MISREAD_VALUE(
            "error",
            "The library silently reads something else: `1.5k`, `010`, quotes in Open MPI's or UCX's files, or an indented or over-long line in `ucx.conf`."),
    SYNTAX("error", "A line or an option cannot be read."),
    REPEATED_OPTION(
            "error",
            "One `--mca` name is given twice, which stops `mpirun`. Open MPI 5 allows it if the values are equal."),
    DROPPED("error", "The installed release no longer has the name or component. The finding says what replaces it."),
    EXCLUSIVE("error", "Two settings cannot be used together, such as an include list and its exclude list."),
    MISSING_COMPONENT(
            "error",
            "`btl` leaves out `self` or has nothing else, or `coll` leaves out `basic` or `libnbc`. A warning or a note if the job may not use the BTLs."),
    RULED_OUT(
            "error",
            "A component is forced, but another setting keeps it from running. A warning if the job runs without it."),
    MISSING_TRANSPORT(
            "warning",
            "`UCX_TLS` or `FI_PROVIDER` lacks a transport that another one in the list needs. An error if none can carry messages."),
    NO_GPU_TRANSPORT(
            "warning",
            "The job passes GPU buffers to MPI, but `UCX_TLS` has no transport for them. A note if the job only asks for GPUs."),
    NO_NETWORK(
            "warning",
            "The job spans hosts but allows only shared memory, or `UCX_NET_DEVICES` names no device for the transports in `UCX_TLS`."),
    NEEDS_SWITCH("warning", "The setting has no effect until another one turns it on."),
    MISPLACED_OPTION("warning", "An `--mca` stands after the program, so the launcher hands it to the program unread."),
    DEPRECATED("warning", "The name has a successor, and is ignored already or will be."),
    SHADOWED(
            "warning",
            "Another setting wins in every command. A note if the loser is only a default, or loses for one UCX transport."),
    NOT_EXPORTED("warning", "The script assigns the variable, but no program sees it."),
    DIFFERS("warning", "The ranks of a running job have different values."),
    LOOPBACK_ALLOWED(
            "note", "`btl_tcp_if_exclude` replaces the default list, and no longer has the loopback interface."),
    UNUSED("note", "The setting is for a layer that the job's choice of PML or network module does not use."),
    ABSENT("note", "The name is valid elsewhere, but this host lacks its hardware, component or release."),
    NOT_CHECKED("note", "The library is not installed here, so values were not tried.");

    final String usualSeverity;
    final String meaning;

    Check(String usualSeverity, String meaning) {
        this.usualSeverity = usualSeverity;
        this.meaning = meaning;
    }
}
