package dev.floe.probes.crash.stack;

/** Cuts C++ signatures down to the function's qualified name. */
public final class CppNames {
    private static final String ANONYMOUS = "(anonymous namespace)";
    private static final String OPERATOR = "operator";

    private CppNames() {}

    /** Drops the return type, the parameters, and a compiler's suffix such as {@code .isra.0}. */
    public static String plain(String signature) {
        int start = 0;
        int end = end(signature, 0, signature.length());
        while (end < signature.length() && signature.charAt(end) == ' ' && signature.indexOf('(', end) > end + 1) {
            start = end + 1;
            end = end(signature, start, signature.length());
        }
        String name = signature.substring(start, end);
        // The JVM names a generated class after its address, which differs from run to run.
        if (name.contains("0x")) name = name.replaceAll("[+/]0x\\p{XDigit}++", "");
        for (String suffix : new String[] {".isra.", ".constprop.", ".part.", ".cold", ".lto_priv.", "@"}) {
            int found = name.indexOf(suffix);
            if (found > 0) name = name.substring(0, found);
        }
        return name;
    }

    /** Where the name that begins at {@code from} ends: at a space or parenthesis outside template arguments. */
    public static int end(String text, int from, int limit) {
        int depth = 0;
        int i = from;
        while (i < limit) {
            char c = text.charAt(i);
            if (c == '(' && text.startsWith(ANONYMOUS, i)) {
                i += ANONYMOUS.length();
            } else if (c == 'o' && text.startsWith(OPERATOR, i) && (i == from || text.charAt(i - 1) == ':')) {
                i = afterOperator(text, i + OPERATOR.length());
            } else if (depth == 0 && (c <= ' ' || c == '(')) {
                return i;
            } else {
                if (c == '<' || c == '{') depth++;
                if ((c == '>' || c == '}') && depth > 0) depth--;
                i++;
            }
        }
        int lineEnd = text.indexOf('\n', from, limit);
        return lineEnd < 0 ? limit : lineEnd;
    }

    private static int afterOperator(String text, int from) {
        for (String spelled : new String[] {"()", " new", " delete"}) {
            if (text.startsWith(spelled, from)) return from + spelled.length();
        }
        int i = from;
        while (i < text.length() && i < from + 3 && "<>=-".indexOf(text.charAt(i)) >= 0) i++;
        return i;
    }
}
