/** Finds installed UCX, Open MPI, MPICH and libfabric libraries, and asks them about themselves in a child JVM. */
@NullMarked
package dev.floe.probes.library;

import org.jspecify.annotations.NullMarked;
