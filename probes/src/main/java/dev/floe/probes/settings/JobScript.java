package dev.floe.probes.settings;

import dev.floe.probes.settings.Assignment.Layer;
import dev.floe.probes.settings.ShellWords.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Follows a job script from top to bottom, and notes which settings each of its commands would see. */
final class JobScript {
    private static final Pattern ASSIGNMENT = Pattern.compile("[A-Za-z_]\\w*=.*", Pattern.DOTALL);
    private static final Pattern BATCH_DIRECTIVE = Pattern.compile("(?m)^#(?=(SBATCH|PBS)\\s+(--export|-v\\s))");
    private static final Set<String> BRANCHES =
            Set.of("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "{", "}", "!");
    private static final Set<String> BYSTANDERS =
            Set.of("echo", "printf", "cd", "module", "ml", "mkdir", "ulimit", "grep");

    private final String file;
    private final Assignments gathered;
    private final ShellWords shell;
    private final List<Assignment> exported = new ArrayList<>();
    private final Set<Assignment> used = new HashSet<>();
    private final Set<String> exportedNames;
    private final Map<String, Assignment> unexported = new LinkedHashMap<>();
    private boolean exportsAll;

    private JobScript(String file, String text, Set<String> environment, Assignments gathered) {
        this.file = file;
        this.gathered = gathered;
        exportedNames = new HashSet<>(environment);
        shell = new ShellWords(BATCH_DIRECTIVE.matcher(text).replaceAll(""), this::command);
    }

    static void read(String file, String text, Set<String> environment, Assignments gathered) {
        new JobScript(file, text, environment, gathered).read();
    }

    private void read() {
        int openQuote = shell.split();
        if (openQuote > 0) {
            gathered.findings.add(Finding.unreadable(
                    new Place(file, openQuote), "This quote is never closed, so the rest was not checked."));
        }
        run(List.of());
        for (Assignment assignment : unexported.values()) {
            gathered.all.add(assignment);
            gathered.findings.add(assignment.warning(
                    "not-exported", "It is never exported, so no program sees it. Put 'export' in front."));
        }
    }

    private void command(List<Word> words) {
        String first = words.getFirst().text();
        List<Word> rest = words.subList(1, words.size());
        if (BRANCHES.contains(first)) {
            // What one branch sets does not compete with what another sets.
            run(List.of());
            List<Word> inner = rest.stream()
                    .dropWhile(word -> BRANCHES.contains(word.text()))
                    .toList();
            if (!inner.isEmpty()) command(inner);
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
            run(List.of());
            rest.forEach(name -> unset(name.text()));
        } else if (first.equals("set")) {
            set(rest);
        } else if (!BYSTANDERS.contains(first)) {
            CommandOptions options = new CommandOptions(file, words);
            gathered.findings.addAll(options.findings());
            run(options.assignments());
        }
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
        String name = word.text().split("=", 2)[0];
        if (name.isEmpty()) {
            gathered.findings.add(Finding.unreadable(
                    new Place(file, word.line()), "The shell allows no space around '=' in an export."));
        }
        exportedNames.add(name);
        Assignment earlier = unexported.remove(name);
        if (ASSIGNMENT.matcher(word.text()).matches()) assign(word);
        else if (earlier != null) replace(earlier);
    }

    private void assign(Word word) {
        String[] parts = word.text().split("=", 2);
        // A setting that is extended, as in A=$A,b, is not lost.
        if (shell.wasExpanded(parts[0])) run(List.of());
        shell.define(parts[0], new Word(parts[1], word.known(), word.line()));
        Optional<Assignment> setting = Assignment.ofEnvironment(
                parts[0], word.known() ? parts[1] : null, Layer.EXPORT, new Place(file, word.line()));
        if (setting.isEmpty()) return;
        if (exportsAll) exportedNames.add(parts[0]);
        if (exportedNames.contains(parts[0])) replace(setting.get());
        else unexported.put(parts[0], setting.get());
    }

    /** An export that no command has seen stays beside its successor, which then shadows it. */
    private void replace(Assignment assignment) {
        exported.removeIf(earlier -> earlier.written().equals(assignment.written()) && used.contains(earlier));
        exported.add(assignment);
    }

    private void run(List<Assignment> own) {
        own.forEach(assignment -> unexported.remove(assignment.written()));
        List<Assignment> inEffect = new ArrayList<>(exported);
        inEffect.addAll(own);
        gathered.addCommand(inEffect);
        used.addAll(exported);
    }
}
