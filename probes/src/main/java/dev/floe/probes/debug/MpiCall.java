package dev.floe.probes.debug;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The call into MPI or UCP that a stack is in. It works on frames as text, which is all that a snapshot has.
 *
 * @param name as C spells it, whichever binding made it
 * @param caller the index of the frame that made the call, counted from the innermost
 */
record MpiCall(String name, int caller) {
    /** Stands for the name where a tail call has taken its frame away. */
    static final String UNNAMED = "MPI";

    /** The files of the MPIs, their language bindings and the monitor. Frames in these carry the file's name. */
    static final Pattern LAYER = Pattern.compile(
            "lib(mpi|mpich|mpichfort|mpichcxx|mpifort|mpicxx|fmpich)([._]\\S*)?|libfloe-monitor\\S*|MPI\\.\\S*so");

    private static final Pattern IN_LAYER = Pattern.compile(".* \\[(" + LAYER + ")(\\+0x\\p{XDigit}+)?]");
    private static final Pattern IN_CORE = Pattern.compile(".* \\[lib(mpi|mpich|mpi_abi)\\.so.*]");
    private static final Pattern C_NAME = Pattern.compile("P?(MPIX?_[A-Z][a-z_]\\w*?)(?:_c)?(?:[ .(].*)?");
    private static final Pattern BINDING_NAME = Pattern.compile(
            "(?:p?mpi_|ompi_mpi_(?=init |finalize )|internal_(?=[A-Z]))([a-zA-Z]\\w*?)(?:_f08(?:ts)?(?:_large)?)?_*[ .].*");
    private static final Pattern UCP_NAME = Pattern.compile("(ucp_\\w+).*");

    /** Takes the frames, innermost first. */
    static Optional<MpiCall> in(List<String> frames) {
        Optional<MpiCall> call = named(frames).or(() -> unnamed(frames)).or(() -> ofUcp(frames));
        // A thread that the library has started for itself is in no call.
        return call.filter(found -> found.caller == frames.size() || !NativeFrame.isStartUp(frames.get(found.caller)));
    }

    // The outermost counts, since MPI calls itself.
    private static Optional<MpiCall> named(List<String> frames) {
        for (int i = frames.size() - 1; i >= 0; i--) {
            Matcher c = C_NAME.matcher(frames.get(i));
            if (c.matches()) return Optional.of(from(c.group(1), frames, i));
            // A program may have an mpi_setup of its own.
            Matcher binding = BINDING_NAME.matcher(frames.get(i));
            if (binding.matches() && IN_LAYER.matcher(frames.get(i)).matches()) {
                String name = binding.group(1);
                return Optional.of(
                        from("MPI_" + name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1), frames, i));
            }
        }
        return Optional.empty();
    }

    private static Optional<MpiCall> unnamed(List<String> frames) {
        for (int i = frames.size() - 1; i >= 0; i--) {
            if (IN_CORE.matcher(frames.get(i)).matches()) return Optional.of(from(UNNAMED, frames, i));
        }
        return Optional.empty();
    }

    private static Optional<MpiCall> ofUcp(List<String> frames) {
        for (int i = frames.size() - 1; i >= 0; i--) {
            Matcher ucp = UCP_NAME.matcher(frames.get(i));
            if (ucp.matches()) return Optional.of(new MpiCall(ucp.group(1), i + 1));
        }
        return Optional.empty();
    }

    private static MpiCall from(String name, List<String> frames, int index) {
        int caller = index + 1;
        while (caller < frames.size() && IN_LAYER.matcher(frames.get(caller)).matches()) caller++;
        return new MpiCall(name, caller);
    }
}
