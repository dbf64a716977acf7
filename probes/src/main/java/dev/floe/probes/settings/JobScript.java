package dev.floe.probes.settings;

import dev.floe.probes.settings.Assignment.Layer;
import dev.floe.probes.settings.ShellWords.Word;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Follows a job script from top to bottom, and notes which settings each of its commands would see. */
final class JobScript {
    private static final Pattern ASSIGNMENT = Pattern.compile("[A-Za-z_]\\w*\\+?=.*", Pattern.DOTALL);
    private static final Pattern BATCH_DIRECTIVE = Pattern.compile("(?m)^#(?=(SBATCH|PBS)\\s+(--export|-v\\s))");
    private static final Pattern DIRECTIVE = Pattern.compile("#(SBATCH|PBS|BSUB)\\s.*");
    private static final int LONGEST_PREAMBLE = 16_384;
    private static final Set<String> KEYWORDS = Set.of(
            "if", "then", "elif", "else", "fi", "endif", "case", ";;", "esac", "while", "until", "do", "done", "{", "}",
            "!");
    private static final Set<String> BYSTANDERS = Set.of("echo", "printf", "cd", "which", "mkdir", "ulimit", "grep");

    private final String file;
    private final Assignments gathered;
    private final ShellWords shell;
    private final List<Assignment> exported = new ArrayList<>();
    private final Set<Assignment> used = new HashSet<>();
    private final Set<String> exportedNames;
    private final Map<String, Assignment> unexported = new LinkedHashMap<>();
    private final Set<Assignment> launched = new HashSet<>();
    private final Set<Assignment> uncertain = new HashSet<>();
    private final StringBuilder preamble = new StringBuilder();

    /** For each open {@code if}, {@code case} or function, the variables that its current branch has set. */
    private final Deque<Set<String>> branches = new ArrayDeque<>();

    private final Map<String, Finding> wrongPrefixes = new LinkedHashMap<>();
    private final List<Launch> plainPrograms = new ArrayList<>();
    private boolean hasLauncher;
    private boolean exportsAll;

    private JobScript(String file, String text, Set<String> environment, Assignments gathered) {
        this.file = file;
        this.gathered = gathered;
        exportedNames = new HashSet<>(environment);
        text.lines().filter(DIRECTIVE.asMatchPredicate()).forEach(this::addToPreamble);
        shell = new ShellWords(BATCH_DIRECTIVE.matcher(text).replaceAll(""), this::command);
    }

    static void read(String file, String text, Set<String> environment, Assignments gathered) {
        new JobScript(file, text, environment, gathered).read();
    }

    private void read() {
        int openQuote = shell.split();
        if (openQuote > 0) {
            gathered.addUnreadable(
                    new Place(file, openQuote), "This quote is never closed, so the rest was not checked.");
        }
        // Beside a launcher's job, a program that runs alone most likely prepares its input and uses no MPI.
        plainPrograms.forEach(launch -> gathered.addLaunch(hasLauncher ? launch.asPartlyKnown() : launch));
        // What is exported after the last job is for a script that sources this one,
        // or for a command not known as a job.
        if (!launched.containsAll(exported)) gathered.addLaunch(launch(List.of(), Set.of(), "", !launched.isEmpty()));
        gathered.scriptVariables.addAll(shell.expandedNames());
        gathered.scriptVariables.addAll(unexported.keySet());
        for (Assignment assignment : unexported.values()) {
            gathered.all.add(assignment);
            if (shell.expandedNames().contains(assignment.written())) continue;
            gathered.findings.add(assignment.warning(
                    Check.NOT_EXPORTED, "It is never exported, so no program sees it. Put 'export' in front."));
        }
        wrongPrefixes.keySet().retainAll(exportedNames);
        wrongPrefixes.keySet().removeAll(shell.expandedNames());
        gathered.findings.addAll(wrongPrefixes.values());
    }

    private void addToPreamble(String line) {
        if (preamble.length() + line.length() < LONGEST_PREAMBLE)
            preamble.append(line).append('\n');
    }

    private void command(List<Word> words) {
        String first = words.getFirst().text();
        List<Word> rest = words.subList(1, words.size());
        if (KEYWORDS.contains(first)) {
            List<Word> keywords = words.stream()
                    .takeWhile(word -> KEYWORDS.contains(word.text()))
                    .toList();
            keywords.forEach(keyword -> branch(keyword.text()));
            if (keywords.size() < words.size()) command(words.subList(keywords.size(), words.size()));
        } else if (first.equals("function")) {
            if (rest.size() > 1) command(rest.subList(1, rest.size()));
        } else if (first.equals("module") || first.equals("ml")) {
            addToPreamble(text(words).strip());
        } else if (first.matches("ofi_(rxm|rxd|mrail)")) {
            gathered.addUnreadable(
                    new Place(file, words.getFirst().line()),
                    "The shell ends a command at ';', and runs " + first
                            + " as the next. Put the providers in quotes.");
        } else if (words.stream()
                .allMatch(word -> ASSIGNMENT.matcher(word.text()).matches())) {
            words.forEach(this::assign);
        } else if (first.equals("export") || (first.matches("declare|typeset") && hasFlag(rest, 'x'))) {
            rest.forEach(this::export);
        } else if (first.equals("setenv") && !rest.isEmpty()) {
            Word value = rest.size() > 1 ? rest.get(1) : new Word("", true, 0);
            export(new Word(
                    rest.getFirst().text() + "=" + value.text(),
                    value.known(),
                    rest.getFirst().line()));
        } else if (first.equals("unset") || first.equals("unsetenv")) {
            used.addAll(exported);
            rest.forEach(name -> unset(name.text()));
        } else if (first.equals("set")) {
            set(rest);
        } else if (!BYSTANDERS.contains(first)) {
            run(words);
        }
    }

    private void branch(String keyword) {
        // What one branch sets does not compete with what another sets.
        used.addAll(exported);
        if (keyword.matches("if|case|\\{")) branches.push(new HashSet<>());
        if (branches.isEmpty() || !keyword.matches("elif|else|;;|fi|endif|esac|\\}")) return;
        Set<String> assigned = branches.pop();
        assigned.forEach(shell::doubt);
        exported.stream().filter(set -> assigned.contains(set.written())).forEach(uncertain::add);
        if (keyword.matches("elif|else|;;")) branches.push(new HashSet<>());
    }

    private void unset(String name) {
        exported.removeIf(assignment -> assignment.written().equals(name));
        exportedNames.remove(name);
    }

    /** Follows {@code set -a} and {@code set -o allexport}, and their opposites with a plus. */
    private void set(List<Word> arguments) {
        String previous = "";
        for (Word argument : arguments) {
            String text = argument.text();
            if (text.matches("[-+][a-z]*a[a-z]*")) exportsAll = text.startsWith("-");
            if (text.equals("allexport")) exportsAll = previous.startsWith("-");
            previous = text;
        }
    }

    private static boolean hasFlag(List<Word> words, char flag) {
        return words.stream().anyMatch(word -> word.text().matches("-[a-z]*" + flag + "[a-z]*"));
    }

    private void export(Word word) {
        String name = word.text().split("\\+?=", 2)[0];
        if (name.isEmpty()) {
            gathered.addUnreadable(new Place(file, word.line()), "The shell allows no space around '=' in an export.");
        }
        exportedNames.add(name);
        Assignment earlier = unexported.remove(name);
        if (ASSIGNMENT.matcher(word.text()).matches()) assign(word);
        else if (earlier != null) replace(earlier);
    }

    private void assign(Word word) {
        String[] parts = word.text().split("=", 2);
        String name = parts[0].replace("+", "");
        Word given = new Word(parts[1], word.known(), word.line());
        Word value = parts[0].endsWith("+") ? shell.extended(name, given) : given;
        // A setting that is extended, as in A=$A,b, is not lost.
        if (shell.wasExpanded(name)) used.addAll(exported);
        shell.define(name, value);
        if (!branches.isEmpty()) branches.element().add(name);
        if (exportsAll) exportedNames.add(name);
        String text = value.known() ? value.text() : null;
        Place place = new Place(file, word.line());
        Assignment setting =
                Assignment.ofEnvironment(name, text, Layer.EXPORT, place).orElse(null);
        if (setting == null) WrongPrefix.find(name, text, place).ifPresent(finding -> wrongPrefixes.put(name, finding));
        else if (exportedNames.contains(name)) replace(setting);
        else unexported.put(name, setting);
    }

    /** An export that no command has seen stays beside its successor, which then shadows it. */
    private void replace(Assignment assignment) {
        exported.removeIf(earlier -> earlier.written().equals(assignment.written()) && used.contains(earlier));
        exported.add(assignment);
        gathered.all.add(assignment);
    }

    private void run(List<Word> words) {
        CommandOptions options = new CommandOptions(file, words, gathered);
        List<Assignment> own = options.assignments();
        own.forEach(assignment -> unexported.remove(assignment.written()));
        gathered.all.addAll(own);
        used.addAll(exported);
        if (words.getFirst().text().matches("SBATCH|PBS")) {
            // The batch system exports these to the whole script.
            own.forEach(this::replace);
            used.addAll(own);
        } else if (options.startsJob()) {
            launched.addAll(exported);
            launched.addAll(own);
            boolean isPartlyKnown = options.hasUnknownOptions() || shell.hasDoubtfulOptions();
            Launch launch = launch(own, options.forOneProgram(), text(words), isPartlyKnown);
            hasLauncher |= options.hasLauncher();
            if (options.hasLauncher() || !own.isEmpty()) gathered.addLaunch(launch);
            else plainPrograms.add(launch);
        }
    }

    private Launch launch(List<Assignment> own, Set<Assignment> forOneProgram, String command, boolean isPartlyKnown) {
        List<Assignment> inEffect = new ArrayList<>(exported);
        inEffect.addAll(own);
        Set<Assignment> doubtful = new HashSet<>(forOneProgram);
        exported.stream().filter(uncertain::contains).forEach(doubtful::add);
        return new Launch(inEffect, doubtful, new JobShape(preamble.toString(), command), isPartlyKnown);
    }

    private static String text(List<Word> words) {
        return words.stream().map(Word::text).collect(Collectors.joining(" ", " ", " "));
    }
}
