package dev.floe.probes.host;

import dev.floe.engine.api.FloeException;
import dev.floe.probes.library.Installation;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.LibraryProbe;
import dev.floe.probes.os.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Loads each installed library, and holds the launchers on the PATH against the MPI that programs would load. */
final class LibraryCheckups {
    private static final Pattern OPEN_MPI = Pattern.compile("\\((?:Open MPI|OpenRTE)\\) (\\d\\S*)");
    private static final Pattern HYDRA = Pattern.compile("HYDRA build details:\\s+Version:\\s+(\\S+)");

    private final Map<Installation, String> versions = new HashMap<>();
    private final List<Path> prefixes;

    private LibraryCheckups(List<Path> prefixes) {
        this.prefixes = prefixes;
    }

    static List<Checkup> all(List<Path> prefixes) {
        LibraryCheckups libraries = new LibraryCheckups(prefixes);
        List<Checkup> checkups = new ArrayList<>();
        for (Library library : Library.values()) checkups.addAll(libraries.loadAll(library));
        List<Checkup> launchers = new ArrayList<>();
        for (String name : List.of("mpirun", "mpiexec")) {
            Program.find(name).ifPresent(program -> launchers.add(libraries.launcher(name, program)));
        }
        // srun serves any MPI, and even its --version asks the network for a controller.
        Program.find("srun").ifPresent(srun -> launchers.add(Checkup.ok("srun", srun.path() + " is there; not run")));
        if (launchers.isEmpty()) {
            launchers.add(Checkup.note(
                    "launchers",
                    "no mpirun, mpiexec or srun on the PATH",
                    "'floe run' needs none. For several hosts, install Open MPI or MPICH."));
        }
        checkups.addAll(launchers);
        return checkups;
    }

    /** What a search gives under each prefix, or with none in the usual places. */
    private List<Installation> search(Function<@Nullable Path, List<Installation>> under) {
        if (prefixes.isEmpty()) return under.apply(null);
        return prefixes.stream().map(under).flatMap(List::stream).distinct().toList();
    }

    private List<Checkup> loadAll(Library library) {
        List<Installation> found =
                search(prefix -> Installation.find(library, prefix).stream().toList());
        if (!found.isEmpty()) return found.stream().map(this::load).toList();
        return List.of(Checkup.note(
                library.title(),
                "not found",
                "Floe runs without it. 'floe info --of " + library.id() + "' says where it looked."));
    }

    private Checkup load(Installation installation) {
        Library library = installation.library();
        try {
            String version = new LibraryProbe(installation, LibraryProbe.TIME_LIMIT)
                    .read()
                    .version();
            versions.put(installation, version);
            return Checkup.ok(library.title(), version + " loads from " + installation.file());
        } catch (FloeException e) {
            return Checkup.problem(
                    library.title(),
                    String.valueOf(e.getMessage()),
                    "Run 'floe check' for a bad setting, and ldd on the file for a missing dependency.");
        }
    }

    private Checkup launcher(String name, Program program) {
        String said;
        try {
            said = String.join("\n", program.run("--version"));
        } catch (IOException e) {
            return Checkup.problem(
                    name,
                    program.path() + " does not run: " + e.getMessage(),
                    "Reinstall it, or take it off the PATH.");
        }
        Matcher openMpi = OPEN_MPI.matcher(said);
        if (openMpi.find()) return compare(name, program.path(), Library.OMPI, openMpi.group(1));
        Matcher hydra = HYDRA.matcher(said);
        if (hydra.find()) return compare(name, program.path(), Library.MPICH, hydra.group(1));
        String finding = program.path() + " says: " + said.lines().findFirst().orElse("nothing");
        if (said.contains("error while loading shared libraries")) {
            return Checkup.problem(
                    name, finding, "Install the library that it names, or add its folder to LD_LIBRARY_PATH.");
        }
        return Checkup.note(name, finding, "Floe does not know this launcher. See that it came with your MPI.");
    }

    private Checkup compare(String name, Path launcher, Library kind, String version) {
        String what = launcher + " is of " + kind.title() + " " + version;
        List<Installation> loaded = search(Installation::firstMpis);
        if (loaded.isEmpty())
            return Checkup.note(
                    name, what + ", but no MPI library was found", "Give its installation with --prefix DIR.");
        List<Installation> ofItsKind =
                loaded.stream().filter(any -> any.library() == kind).toList();
        Installation mpi = ofItsKind.stream()
                .filter(any -> series(versions.getOrDefault(any, "")).equals(series(version)))
                .findFirst()
                .orElse((ofItsKind.isEmpty() ? loaded : ofItsKind).getFirst());
        String mpiVersion = versions.getOrDefault(mpi, "");
        String mismatch =
                what + ", which does not match " + mpi.library().title() + " " + mpiVersion + " (" + mpi.file() + ")";
        String cure = "Take both from one installation: put " + mpi.prefix().resolve("bin")
                + " first on the PATH, or change LD_LIBRARY_PATH.";
        if (mpi.library() != kind)
            return Checkup.problem(name, mismatch + ". Each rank would run alone as rank 0, or fail to start", cure);
        if (mpiVersion.isEmpty())
            return Checkup.note(name, what, "Mend its library, and then the two can be compared.");
        return series(mpiVersion).equals(series(version))
                ? Checkup.ok(name, what + ", like the library")
                : Checkup.warning(name, mismatch, cure);
    }

    private static String series(String version) {
        return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
    }
}
