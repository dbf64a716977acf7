package dev.floe.probes.control;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.variable.Names;
import dev.floe.engine.variable.Quantities;
import dev.floe.probes.library.Library;
import dev.floe.probes.library.McaListing;
import dev.floe.probes.library.Parameter;
import dev.floe.probes.model.ProcessState;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes a variable of a watched rank's MPI. An MPI takes any bytes for a value, so the value is checked here. */
final class LibraryWrite {
    private static final Set<String> YES = Set.of("1", "true", "yes", "on", "enabled");
    private static final Set<String> NO = Set.of("0", "false", "no", "off", "disabled");
    private static final int MAX_TEXT_LENGTH = 384;

    private static final Pattern CHOICE_IN_HELP = Pattern.compile("\\w +- [A-Z]");

    private LibraryWrite() {}

    /** The name or the value will not do. */
    static final class Refusal extends FloeException {
        Refusal(String reason) {
            super(reason);
        }
    }

    /** Gives what the engine answers too: the variable's name, its value before, and its value now. */
    static List<String> set(ProcessState process, String name, String value, Duration timeout) {
        List<Parameter> variables = LibraryVariables.ask(process, timeout);
        List<String> names = variables.stream().map(Parameter::name).toList();
        Parameter variable = find(variables, name)
                .orElseThrow(() ->
                        new Refusal("Its libraries have no variable '" + name + "'." + Names.suggestion(name, names)));
        if (!variable.scope().equals(McaListing.WRITABLE)) {
            boolean isOpenMpis = !Library.UCX.reads(variable.name())
                    && !Library.OFI.reads(variable.name())
                    && !Library.MPICH.reads(variable.name());
            String how = isOpenMpis ? "with --mca " + variable.name() + " VALUE" : "in the environment";
            throw new Refusal(variable.name() + " is read-only. Set it at start-up, " + how + ".");
        }
        Optional<String> encoded = encode(variable, value);
        if (encoded.isEmpty()) {
            String takes = variable.type().equals("string")
                    ? "at most " + MAX_TEXT_LENGTH + " characters"
                    : LibraryVariables.allowed(variable);
            throw new Refusal("Bad value '" + value + "' for " + variable.name() + ". It takes " + takes + ".");
        }
        List<String> reply =
                Control.callMonitor(process, timeout, "write", variable.name(), variable.type(), encoded.get());
        String now = McaListing.parse(reply).stream()
                .map(Parameter::value)
                .findFirst()
                .orElse(value);
        return List.of(variable.name(), variable.value(), now);
    }

    private static Optional<Parameter> find(List<Parameter> variables, String name) {
        String listed = name.replaceFirst("^OMPI_MCA_", "").replaceFirst("^(MPICH|MPIR_PARAM)_", "MPIR_CVAR_");
        return named(variables, listed)
                .map(variable -> variable.synonymOf() == null
                        ? variable
                        : named(variables, variable.synonymOf()).orElse(variable));
    }

    private static Optional<Parameter> named(List<Parameter> variables, String name) {
        return variables.stream()
                .filter(variable -> variable.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** Gives a value as the monitor takes it, which for a number is in decimal. */
    static Optional<String> encode(Parameter variable, String value) {
        String word = value.strip().toLowerCase(Locale.ROOT);
        return switch (variable.type()) {
            case "string" -> Optional.of(value).filter(text -> text.length() <= MAX_TEXT_LENGTH);
            case "double" -> Optional.of(word).filter(text -> text.matches("-?\\d{1,30}(\\.\\d+)?(e-?\\d{1,2})?"));
            case "range" -> Optional.of(word).filter(text -> text.matches("\\d{1,9}:\\d{1,9}"));
            case "bool" ->
                YES.contains(word) ? Optional.of("1") : Optional.of("0").filter(_ -> NO.contains(word));
            default -> whole(variable, word).map(Object::toString);
        };
    }

    private static Optional<Long> whole(Parameter variable, String word) {
        for (Parameter.Choice choice : variable.choices()) {
            if (choice.name().equalsIgnoreCase(word)) return Optional.of(choice.number());
        }
        String type = variable.type();
        boolean signed = type.matches("int.*|long.*");
        boolean narrow = type.matches("int|unsigned_int|u?int32_t");
        long most = !narrow ? Long.MAX_VALUE - 1 : signed ? Integer.MAX_VALUE : 0xffffffffL;
        Optional<Long> number = word.matches("-\\d{1,9}")
                ? Optional.of(Long.valueOf(word)).filter(_ -> signed)
                : Quantities.size(word).filter(size -> size <= most && !word.contains("."));
        // MPICH lists the choices of an enumeration only in its help, and aborts on any other number.
        long listed = CHOICE_IN_HELP.matcher(variable.help()).results().count();
        if (Library.MPICH.reads(variable.name()) && listed > 1)
            return number.filter(found -> found >= 0 && found < listed);
        // Open MPI's verbosities have names, but take every number between them.
        return number.filter(found -> variable.choices().isEmpty()
                || variable.name().endsWith("verbose")
                || variable.choices().stream().anyMatch(choice -> choice.number() == found));
    }
}
