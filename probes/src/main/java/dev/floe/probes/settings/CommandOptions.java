package dev.floe.probes.settings;

import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Settings;
import dev.floe.probes.settings.Assignment.Layer;
import dev.floe.probes.settings.ShellWords.Word;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The settings that one command makes for itself, through any launcher's options or {@code NAME=VALUE} words. */
final class CommandOptions {
    private static final String PROPERTY = "-D" + Settings.PROPERTY_PREFIX;
    private static final Pattern MPI_LAUNCHER = Pattern.compile("(mpirun|mpiexec|orterun|prterun|oshrun)(\\.\\w+)?");
    private static final Pattern FLOE_LAUNCHER = Pattern.compile("floe|\\$\\{?\\w*floe\\w*\\}?");

    private static final Pattern OTHER_LAUNCHER = Pattern.compile(
            "srun|jsrun|aprun|ibrun|lrun|prun|flux|horovodrun|torchrun|mpirun_rsh|\\$\\{?\\w*(run|exec|launch)\\w*\\}?");
    private static final Pattern UNKNOWN_OPTIONS =
            Pattern.compile("(?i)\\$.*(opt|flag|arg|mca|param|tun|\\[[@*]).*|\\$\\{?[@*].*");
    private static final Pattern CHORE =
            Pattern.compile("^ (command|type|test|\\[+|ls|ldd) | (--version|--help|hostname|mkdir|cp|rm|nvidia-smi) "
                    + "|floe (?!run|exec|watch|perf)");
    private static final Pattern SPARK_OPTION = Pattern.compile("(?s)(?:--conf=)?(spark\\.[\\w.]+)=(.*)");

    // Finds A=1 and B=x,y in "--export=ALL,A=1,B=x,y", and the one setting of a plain word.
    private static final Pattern LISTED =
            Pattern.compile("(?:^|^--?[\\w-]+=|,)([A-Za-z]\\w*)=(.*?)(?=,[A-Z]\\w*=|,ALL$|$)");

    private final String file;
    private final List<Word> words;
    private final List<Assignment> assignments = new ArrayList<>();
    private final Assignments gathered;
    private final SparkSettings spark;

    /** For each name, which of the launcher's programs it was given for. A colon begins the next. */
    private final Map<String, Set<Integer>> programs = new HashMap<>();

    private Product launcher = Product.OMPI;
    private int program;
    private boolean hasLauncher;
    private boolean isAfterProgram;
    private boolean hasUnknownOptions;

    /** Adds its findings, and what it gives to Spark's processes, to {@code gathered}. */
    CommandOptions(String file, List<Word> words, Assignments gathered) {
        this.file = file;
        this.words = words;
        this.gathered = gathered;
        spark = new SparkSettings(gathered);
        for (int i = 0; i < words.size(); ) i += read(i);
        spark.finish();
    }

    List<Assignment> assignments() {
        return assignments;
    }

    /** False for a command such as {@code date}, and for a line of an array that holds options. */
    boolean startsJob() {
        String first = words.getFirst().text();
        if (assignments.isEmpty() && isChore()) return false;
        return hasLauncher || first.startsWith("./") || (!assignments.isEmpty() && !first.startsWith("-"));
    }

    /** A command that names a launcher, but runs no MPI program. */
    private boolean isChore() {
        return CHORE.matcher(words.stream().map(Word::text).collect(Collectors.joining(" ", " ", " ")))
                .find();
    }

    boolean hasLauncher() {
        return hasLauncher;
    }

    boolean hasUnknownOptions() {
        return hasUnknownOptions;
    }

    /** The settings whose names come again for another of the launcher's programs. */
    Set<Assignment> forOneProgram() {
        return assignments.stream()
                .filter(setting ->
                        programs.getOrDefault(setting.written(), Set.of()).size() > 1)
                .collect(Collectors.toSet());
    }

    /** Gives the number of words that it used. */
    private int read(int index) {
        Word word = words.get(index);
        String text = word.text();
        if (text.matches("--?g?(o|prte|pmix)?mca")) return mca(index);
        if (text.matches("-?[\u2010-\u2015\u2212]+-?mca")) {
            gathered.addUnreadable(place(word), "This dash is not ASCII's, so it is no option. Type --mca.");
        }
        if (text.matches("--?g?env")
                && index + 2 < words.size()
                && !words.get(index + 1).text().contains("=")) {
            environment(words.get(index + 1).text(), words.get(index + 2).text(), words.get(index + 2));
            return 3;
        }
        Matcher sparkOption = SPARK_OPTION.matcher(text);
        if (text.startsWith(PROPERTY)) {
            String[] parts = (text.contains("=") ? text : text + "=")
                    .substring(PROPERTY.length())
                    .split("=", 2);
            assignments.add(new Assignment(
                    Product.FLOE, PROPERTY, parts[0], word.known() ? parts[1] : null, Layer.PROPERTY, place(word)));
        } else if (sparkOption.matches()) {
            spark.add(sparkOption.group(1), word.known() ? sparkOption.group(2) : null, place(word));
        } else if (text.contains("=")) {
            Matcher listed = LISTED.matcher(text);
            while (listed.find()) environment(listed.group(1), listed.group(2), word);
        } else {
            plainWord(index);
        }
        return 1;
    }

    private void plainWord(int index) {
        String text = words.get(index).text();
        String name = Text.fileName(text).toLowerCase(Locale.ROOT);
        boolean isFloe = FLOE_LAUNCHER.matcher(name).matches() && isCommand(index + 1);
        if (isFloe
                || MPI_LAUNCHER.matcher(name).matches()
                || OTHER_LAUNCHER.matcher(name).matches()) {
            if (isFloe || MPI_LAUNCHER.matcher(name).matches()) launcher = isFloe ? Product.FLOE : Product.OMPI;
            hasLauncher = true;
            isAfterProgram = false;
            // A launcher in a variable may bring options.
            hasUnknownOptions |= !words.get(index).known() && name.startsWith("$") && !isFloe;
        } else if (text.equals(":")) {
            program++;
            isAfterProgram = false;
        } else if (!isAfterProgram) {
            hasUnknownOptions |= text.matches("--?(tune|am|app)")
                    || (!words.get(index).known()
                            && UNKNOWN_OPTIONS.matcher(text).matches());
            isAfterProgram = hasLauncher
                    && text.startsWith("./")
                    && !words.get(index - 1).text().startsWith("-");
        }
    }

    private boolean isCommand(int index) {
        return index < words.size() && words.get(index).text().matches("[a-z]+");
    }

    private int mca(int index) {
        boolean nameUnknown = index + 1 < words.size() && !words.get(index + 1).known();
        if (nameUnknown) return 2;
        if (index + 2 >= words.size()
                || words.get(index + 1).text().contains("=")
                || words.get(index + 2).text().matches("--\\w.*")) {
            Word option = words.get(index);
            gathered.addUnreadable(place(option), option.text() + " takes two words: a name and a value.");
            return 2;
        }
        Word name = words.get(index + 1);
        Word value = words.get(index + 2);
        String option = words.get(index).text();
        Product product = option.contains("prte") ? Product.PRRTE : option.contains("pmix") ? Product.PMIX : launcher;
        Assignment assignment = new Assignment(
                product, "", name.text(), value.known() ? value.text() : null, Layer.COMMAND_LINE, place(name));
        if (isAfterProgram && launcher == Product.OMPI) {
            gathered.all.add(assignment);
            gathered.findings.add(assignment.warning(
                    Check.MISPLACED_OPTION,
                    "It stands after the program, so mpirun hands it to the program unread. Move it in front."));
            return 3;
        }
        add(assignment);
        if (name.text().equals("mca_base_env_list")) {
            for (String item : List.of(value.text().split(";"))) {
                String[] parts = item.split("=", 2);
                if (parts.length == 2) environment(parts[0], parts[1], value);
            }
        }
        return 3;
    }

    private void environment(String name, String value, Word word) {
        gathered.readVariable(name, word.known() ? value : null, Layer.ONE_COMMAND, place(word))
                .ifPresent(this::add);
    }

    private void add(Assignment assignment) {
        assignments.add(assignment);
        programs.computeIfAbsent(assignment.written(), _ -> new HashSet<>()).add(program);
    }

    private Place place(Word word) {
        return new Place(file, word.line());
    }
}
