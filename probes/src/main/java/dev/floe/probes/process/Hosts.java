package dev.floe.probes.process;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.variable.ParameterFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads lists of hosts as users and launchers write them. */
public final class Hosts {
    private static final Pattern NAME = Pattern.compile("[\\w\\[:][\\w.@%:\\[\\]-]*");
    private static final Pattern WITH_SLOTS = Pattern.compile("([^:]+):\\d+");
    private static final Pattern RANGES = Pattern.compile("([^\\[]+)\\[([\\d,-]+)](.*)");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
    // A comma inside brackets belongs to a range.
    private static final Pattern SEPARATOR = Pattern.compile("[\\s\\h;]+|,(?![^\\[]*])");
    private static final int MAX_HOSTS = 4096;
    private static final int MAX_FILE_BYTES = 1 << 22;

    private Hosts() {}

    /** Parses {@code a,b}, {@code user@a}, {@code a:4} and {@code node[01-04,07]}. Each host is given once. */
    public static List<String> parse(String list) {
        Set<String> hosts = new LinkedHashSet<>();
        addLine(list, "--hosts", hosts);
        if (hosts.isEmpty()) throw new FloeException("--hosts names no host. Write it as --hosts a,b.");
        return List.copyOf(hosts);
    }

    /** Reads a host file of Open MPI, MPICH or PBS: slot counts and comments are skipped. */
    public static List<String> read(Path file) {
        Set<String> hosts = new LinkedHashSet<>();
        List<String> lines = text(file).lines().toList();
        for (int i = 0; i < lines.size(); i++)
            addLine(lines.get(i).replaceFirst("#.*", ""), file + ":" + (i + 1), hosts);
        if (hosts.isEmpty())
            throw new FloeException("the host file " + file + " names no host. Write one on each line.");
        return List.copyOf(hosts);
    }

    private static String text(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) throw new FloeException(file + " is too large to be a host file");
            return ParameterFile.plain(ParameterFile.decode(bytes));
        } catch (IOException e) {
            String cause = e instanceof NoSuchFileException ? "there is no such file" : e.getMessage();
            throw new FloeException("cannot read the host file " + file + ": " + cause, e);
        }
    }

    private static void addLine(String line, String where, Set<String> hosts) {
        SEPARATOR
                .splitAsStream(line.replaceAll("\\h*=\\h*", "=").replaceAll("[\"']", ""))
                .filter(word -> !word.isEmpty() && !word.matches("[\\w-]+=.*"))
                .forEach(word -> add(word, where, hosts));
    }

    private static void add(String word, String where, Set<String> hosts) {
        Matcher ranges = RANGES.matcher(word);
        if (ranges.matches()) {
            for (String range : ranges.group(2).split(",", -1)) {
                for (String number : numbers(range, where))
                    add(ranges.group(1) + number + ranges.group(3), where, hosts);
            }
            return;
        }
        Matcher slots = WITH_SLOTS.matcher(word);
        String host = slots.matches() ? slots.group(1) : word;
        // This also keeps a name from being taken for an option of ssh.
        if (!NAME.matcher(host).matches()) throw new FloeException(where + ": '" + word + "' is not a host name");
        hosts.add(host);
        if (hosts.size() > MAX_HOSTS) throw new FloeException(where + ": more than " + MAX_HOSTS + " hosts");
    }

    private static List<String> numbers(String range, String where) {
        Matcher bounds = RANGE.matcher(range);
        if (bounds.matches()) {
            int first = Integer.parseInt(bounds.group(1));
            int last = bounds.group(2) == null ? first : Integer.parseInt(bounds.group(2));
            String format = "%0" + bounds.group(1).length() + "d";
            if (first <= last && last - first < MAX_HOSTS) {
                return IntStream.rangeClosed(first, last)
                        .mapToObj(number -> String.format(Locale.ROOT, format, number))
                        .toList();
            }
        }
        throw new FloeException(
                where + ": '" + range + "' is not a range such as 01-04, of at most " + MAX_HOSTS + " hosts");
    }
}
