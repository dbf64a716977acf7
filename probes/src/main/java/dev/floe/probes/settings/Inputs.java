package dev.floe.probes.settings;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.variable.ParameterFile;
import dev.floe.engine.variable.Setting;
import dev.floe.engine.variable.Settings;
import dev.floe.probes.library.Installation;
import dev.floe.probes.settings.Assignment.Layer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the environment, the files that the products read by themselves, and the files that the user named. */
public final class Inputs {
    private static final int LARGEST_FILE = 4 << 20;
    private static final Pattern SCRIPT_NAME = Pattern.compile(".*\\.(sh|bash|zsh|csh|sbatch|slurm|pbs|job)");
    private static final Pattern SCRIPT_LINE = Pattern.compile(
            "(?m)\\A#!|^\\h*(#SBATCH|#PBS|#BSUB|(export|setenv|module)\\h)|^[^#\\n]*(?<!\\S)(--?mca\\h|(mpirun|mpiexec|srun|spark-submit)\\h+[^=\\s])");
    private static final Pattern SPARK_LINE = Pattern.compile("(?m)^\\h*spark\\.\\w");
    private static final Pattern OPTION_LINE = Pattern.compile("\\s*--?(mca|x)\\s.*(?<!\\\\)");
    private static final Pattern PLAIN_LINE = Pattern.compile("\\s*(#(?!!|SBATCH|PBS|BSUB).*|//.*|[a-z]\\w*\\s*=.*)?");

    /** What a named file is. */
    public enum Kind {
        SCRIPT,
        FLOE,
        OMPI,
        UCX,
        PRRTE,
        PMIX,
        SPARK
    }

    private final Map<String, String> environment;
    private final Assignments gathered = new Assignments();
    private final Set<Path> alreadyRead = new HashSet<>();

    public Inputs(Map<String, String> environment) {
        this.environment = environment;
    }

    public Assignments gathered() {
        return gathered;
    }

    public void readEnvironment() {
        new TreeMap<>(environment)
                .forEach((name, value) -> gathered.readVariable(name, value, Layer.ENVIRONMENT, Place.ENVIRONMENT)
                        .ifPresent(gathered::addAmbient));
    }

    public void readFloeFiles() {
        Settings settings = Settings.of(environment, new Properties());
        settings.problems().forEach(problem -> gathered.addUnreadable(new Place("parameter files", 0), problem));
        for (Setting setting : settings.settings()) {
            Layer layer = switch (setting.source()) {
                case SYSTEM_FILE -> Layer.SYSTEM_FILE;
                case USER_FILE -> Layer.USER_FILE;
                case PARAMS_FILE -> Layer.NAMED_FILE;
                default -> null;
            };
            if (layer == null) continue;
            int colon = setting.where().lastIndexOf(':');
            Place place = new Place(
                    setting.where().substring(0, colon),
                    Integer.parseInt(setting.where().substring(colon + 1)));
            alreadyRead.add(identity(Path.of(place.source())));
            gathered.addAmbient(new Assignment(Product.FLOE, "", setting.name(), setting.text(), layer, place));
        }
    }

    public void readOpenMpiFiles(Optional<Installation> installation) {
        installation.map(Inputs::etc).ifPresent(etc -> {
            for (Path folder : List.of(etc, etc.resolve("openmpi"))) {
                readIfPresent(folder.resolve("openmpi-mca-params.conf"), Product.OMPI, Layer.SYSTEM_FILE);
                readIfPresent(folder.resolve("openmpi-mca-params-override.conf"), Product.OMPI, Layer.OVERRIDE_FILE);
            }
        });
        folder("HOME").ifPresent(home -> {
            readIfPresent(home.resolve(".openmpi/mca-params.conf"), Product.OMPI, Layer.USER_FILE);
            readIfPresent(home.resolve(".prte/mca-params.conf"), Product.PRRTE, Layer.USER_FILE);
            readIfPresent(home.resolve(".pmix/mca-params.conf"), Product.PMIX, Layer.USER_FILE);
        });
    }

    public void readUcxFiles(Optional<Installation> installation, Path current) {
        installation.ifPresent(ucx -> readIfPresent(etc(ucx).resolve("ucx/ucx.conf"), Product.UCX, Layer.SYSTEM_FILE));
        for (Optional<Path> folder : List.of(folder("HOME"), folder("UCX_CONFIG_DIR"), Optional.of(current))) {
            folder.ifPresent(present -> readIfPresent(present.resolve("ucx.conf"), Product.UCX, Layer.USER_FILE));
        }
    }

    public void readNamed(Path file, @Nullable Kind given) {
        if (!alreadyRead.add(identity(file))) return;
        String text = text(file);
        Kind kind = given != null ? given : guess(file, text);
        switch (kind) {
            case SCRIPT -> JobScript.read(file.toString(), text, environment.keySet(), gathered);
            case SPARK -> SparkSettings.readFile(file, text, gathered);
            default -> readParameters(file, text, Product.valueOf(kind.name()), Layer.NAMED_FILE);
        }
    }

    private void readParameters(Path file, String text, Product product, Layer layer) {
        if (product == Product.UCX && (layer != Layer.NAMED_FILE || !isSavedEnvironment(file, text)))
            UcxFile.read(file, text, layer, gathered);
        else new SettingsFile(file, product, layer).read(text, gathered);
    }

    /** The output of {@code env}, or a file for {@code docker --env-file}, has other variables among UCX's. */
    private static boolean isSavedEnvironment(Path file, String text) {
        return !file.toString().endsWith(".conf")
                && (file.toString().endsWith("env") || text.lines().anyMatch(line -> line.matches("(?!UCX_)\\w+=.*")));
    }

    private static Kind guess(Path file, String text) {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        String path = identity(file).toString();
        if (SCRIPT_NAME.matcher(name).matches()) return Kind.SCRIPT;
        if (name.equals("ucx.conf")) return Kind.UCX;
        if (path.matches(".*/(\\.prr?te/|prte-)mca-params\\.conf")) return Kind.PRRTE;
        if (path.matches(".*/(\\.pmix/|pmix-)mca-params\\.conf")) return Kind.PMIX;
        if (path.matches(".*/(\\.openmpi/[^/]*|openmpi-mca-params[^/]*|[^/]*\\.tune)")) return Kind.OMPI;
        List<String> unusual =
                text.lines().filter(PLAIN_LINE.asMatchPredicate().negate()).toList();
        if (!unusual.isEmpty() && unusual.stream().allMatch(OPTION_LINE.asMatchPredicate())) return Kind.OMPI;
        if (SCRIPT_LINE.matcher(text).find()) return Kind.SCRIPT;
        if (SPARK_LINE.matcher(text).find()) return Kind.SPARK;
        if (name.contains("openmpi")) return Kind.OMPI;
        if (name.endsWith(".conf")
                && text.lines().anyMatch(line -> line.startsWith("UCX_"))
                && text.lines().noneMatch(line -> line.matches("[a-z]\\w*\\s*=.*"))) return Kind.UCX;
        ParameterFile parsed = ParameterFile.parse(text);
        if (!name.endsWith(".conf")
                && parsed.mistakes().size() > parsed.entries().size()) return Kind.SCRIPT;
        List<String> names =
                parsed.entries().stream().map(ParameterFile.Entry::name).toList();
        long floe = names.stream().filter(FloeRules::hasFrameworkOf).count();
        long ompi = names.stream().filter(OmpiNames::hasFrameworkOf).count();
        if (floe + ompi == 0 && names.stream().anyMatch(entry -> entry.startsWith("UCX_"))) return Kind.UCX;
        return ompi > floe ? Kind.OMPI : Kind.FLOE;
    }

    private void readIfPresent(Path file, Product product, Layer layer) {
        if (Files.isRegularFile(file) && alreadyRead.add(identity(file))) {
            readParameters(file, text(file), product, layer);
        }
    }

    private Optional<Path> folder(String variable) {
        return Optional.ofNullable(environment.get(variable))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }

    private static Path etc(Installation installation) {
        Path prefix = installation.prefix();
        return prefix.endsWith("usr") ? prefix.resolveSibling("etc") : prefix.resolve("etc");
    }

    private static Path identity(Path file) {
        return file.toAbsolutePath().normalize();
    }

    private static String text(Path file) {
        try (InputStream in = Files.newInputStream(file.toString().equals("-") ? Path.of("/dev/stdin") : file)) {
            byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
            String text = ParameterFile.decode(bytes);
            if (bytes.length > LARGEST_FILE)
                throw cannotRead(file, "it is over 4 MiB, so it is no job script or parameter file");
            if (text.indexOf('\0') >= 0)
                throw cannotRead(file, "it is not text. Give a job script or a parameter file");
            return ParameterFile.plain(text);
        } catch (NoSuchFileException e) {
            throw cannotRead(file, "there is no such file");
        } catch (AccessDeniedException e) {
            throw cannotRead(file, "permission denied");
        } catch (IOException e) {
            throw cannotRead(file, Files.isDirectory(file) ? "it is a folder" : String.valueOf(e.getMessage()));
        }
    }

    private static FloeException cannotRead(Path file, String reason) {
        return new FloeException("cannot read " + file + ": " + reason + ".");
    }
}
