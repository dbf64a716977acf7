package dev.floe.probes.crash.stack;

import java.util.Locale;

/** Who printed a report. */
public enum Reporter {
    UCX,
    OMPI,
    GLIBC,
    GDB,
    VALGRIND,
    ASAN,
    MPICH,
    HYDRA,
    GFORTRAN,
    IFORT,
    HS_ERR,
    FLOE,
    SHELL;

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether the stack is taken from inside a handler, whose own frames then come first. */
    boolean printsItself() {
        return this == UCX || this == OMPI || this == GLIBC || this == GFORTRAN || this == MPICH;
    }
}
