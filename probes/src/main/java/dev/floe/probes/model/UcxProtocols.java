package dev.floe.probes.model;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the protocols that {@code ucp_ep_print_info} prints: older releases in lines, newer ones in tables. */
final class UcxProtocols {
    private static final Pattern LINE = Pattern.compile("# (\\S+): (\\d.*)");
    private static final Pattern STEP = Pattern.compile("(\\d{1,18})\\.\\.<([^>]+)>\\.\\.(?=(\\d{1,18})|\\(inf\\))");
    private static final Pattern TITLE = Pattern.compile("# \\|[^|]* by ucp_([a-z_]+)\\*?([^|]*)\\|");
    private static final String SIZE = "(\\d{1,12}[KM]?|\\d{1,6}[GT])";
    private static final Pattern ROW =
            Pattern.compile("# \\| " + SIZE + "(?:\\.\\.(?:" + SIZE + "|(inf)))? \\| (?:\\(\\?\\) )?(.*?) \\|(.*)\\|");

    private UcxProtocols() {}

    static List<RouteState> parse(String text) {
        List<RouteState> routes = new ArrayList<>();
        String service = "";
        for (String line : text.lines().toList()) {
            Matcher whole = LINE.matcher(line);
            Matcher title = TITLE.matcher(line);
            Matcher row = ROW.matcher(line);
            if (whole.matches()) {
                for (Matcher step = STEP.matcher(whole.group(2)); step.find(); ) {
                    long last = step.group(3) == null ? Long.MAX_VALUE : bytes(step.group(3)) - 1;
                    routes.add(route(
                            whole.group(1),
                            step.group(2).replace("egr/", "eager ").replace("rndv", "rendezvous"),
                            "",
                            bytes(step.group(1)),
                            last));
                }
            } else if (row.matches() && !service.isEmpty()) {
                long first = bytes(row.group(1));
                long last = row.group(3) != null ? Long.MAX_VALUE : row.group(2) == null ? first : bytes(row.group(2));
                routes.add(route(service, row.group(4), row.group(5).strip(), first, last));
            } else if (title.matches()) {
                String variant = title.group(2)
                        .replaceFirst("(from|into) host memory", "")
                        .replace("(", " (");
                service = (title.group(1) + variant).strip().replaceAll(" +", " ");
            } else if (line.chars().filter(letter -> letter == '|').count() == 2) {
                service = "";
            }
        }
        return routes;
    }

    private static RouteState route(String service, String protocol, String transport, long first, long last) {
        return new RouteState(service, protocol, transport, first, last, "", Traffic.NONE);
    }

    private static long bytes(String size) {
        int power = "KMGT".indexOf(size.charAt(size.length() - 1)) + 1;
        return Long.parseLong(power == 0 ? size : size.substring(0, size.length() - 1)) << (10 * power);
    }
}
