package dev.floe.probes.settings;

import dev.floe.engine.text.Text;
import dev.floe.engine.variable.Settings;
import dev.floe.probes.settings.Assignment.Layer;
import dev.floe.probes.settings.ShellWords.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings that one command makes for itself, through any launcher's options or {@code NAME=VALUE} words. */
final class CommandOptions {
    private static final String PROPERTY = "-D" + Settings.PROPERTY_PREFIX;
    private static final Pattern MPI_LAUNCHER = Pattern.compile("(mpirun|mpiexec|orterun|prterun|oshrun)(\\.\\w+)?");
    private static final Pattern FLOE_LAUNCHER = Pattern.compile("floe|\\$\\{?\\w*floe\\w*\\}?");

    // Finds A=1 and B=x,y in "--export=ALL,A=1,B=x,y", and the one setting of a plain word.
    private static final Pattern LISTED =
            Pattern.compile("(?:^|^--?[\\w-]+=|,)([A-Z]\\w*)=(.*?)(?=,[A-Z]\\w*=|,ALL$|$)");

    private final String file;
    private final List<Word> words;
    private final List<Assignment> assignments = new ArrayList<>();
    private final List<Finding> findings = new ArrayList<>();
    private Product launcher = Product.OMPI;

    CommandOptions(String file, List<Word> words) {
        this.file = file;
        this.words = words;
        for (int i = 0; i < words.size(); ) i += read(i);
    }

    List<Assignment> assignments() {
        return assignments;
    }

    List<Finding> findings() {
        return findings;
    }

    /** Gives the number of words that it used. */
    private int read(int index) {
        Word word = words.get(index);
        String text = word.text();
        String program = Text.fileName(text).toLowerCase(Locale.ROOT);
        if (text.matches("--?(mca|gmca|omca|gomca)")) return mca(index);
        if (text.matches("--?g?env")
                && index + 2 < words.size()
                && !words.get(index + 1).text().contains("=")) {
            environment(words.get(index + 1).text(), words.get(index + 2).text(), words.get(index + 2));
            return 3;
        }
        if (text.startsWith(PROPERTY)) {
            String[] parts = (text.contains("=") ? text : text + "=")
                    .substring(PROPERTY.length())
                    .split("=", 2);
            assignments.add(new Assignment(
                    Product.FLOE, PROPERTY, parts[0], word.known() ? parts[1] : null, Layer.PROPERTY, place(word)));
        } else if (text.contains("=")) {
            Matcher listed = LISTED.matcher(text);
            while (listed.find()) environment(listed.group(1), listed.group(2), word);
        } else if (MPI_LAUNCHER.matcher(program).matches()) {
            launcher = Product.OMPI;
        } else if (FLOE_LAUNCHER.matcher(program).matches() && isCommand(index + 1)) {
            launcher = Product.FLOE;
        }
        return 1;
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
            findings.add(Finding.unreadable(place(option), option.text() + " takes two words: a name and a value."));
            return 2;
        }
        Word name = words.get(index + 1);
        Word value = words.get(index + 2);
        assignments.add(new Assignment(
                launcher, "", name.text(), value.known() ? value.text() : null, Layer.COMMAND_LINE, place(name)));
        return 3;
    }

    private void environment(String name, String value, Word word) {
        Assignment.ofEnvironment(name, word.known() ? value : null, Layer.ONE_COMMAND, place(word))
                .ifPresent(assignments::add);
    }

    private Place place(Word word) {
        return new Place(file, word.line());
    }
}
