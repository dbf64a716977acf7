package dev.floe.probes.monitor;

import dev.floe.engine.api.FloeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Generates the C functions that stand between a program and its MPI. */
final class Wrappers {
    private static final Pattern DECLARATION = Pattern.compile("\\bPMPI_(\\w+)\\s*\\(([^()]*)\\)");

    // Fortran's bindings call PMPI_X directly, so that is where a call is recorded.
    private static final String FRAME = """
            typedef int $NAME_type($PARAMETERS);
            EXPORT $NAME_type record_$NAME __asm__("PMPI_$NAME");
            EXPORT $NAME_type pass_$NAME __asm__("MPI_$NAME");

            $ADAPT$ATTRIBUTESint pass_$NAME($PARAMETERS) {
            $REPEAT    return (($NAME_type *)__atomic_load_n(&mpi.entry[CALL_$NAME], __ATOMIC_ACQUIRE))($ARGUMENTS);
            }
            static COLD int first_$NAME($PARAMETERS) { return (($NAME_type *)entry_function(CALL_$NAME))($ARGUMENTS); }

            """;

    private static final String PLAIN = """
            __attribute__((cold)) int record_$NAME($PARAMETERS) {
            $BODY}

            """;

    // The same steps twice, so that the usual call is compiled without what only the others need.
    private static final String HOT = """
            static APART __attribute__((flatten)) int record_any_$NAME($PARAMETERS, word caller, word frame) {
            $BODY}

            __attribute__((flatten)) int record_$NAME($PARAMETERS) {
                if (!is_usual_call()) return record_any_$NAME($ARGUMENTS, CALLER, FRAME);
                struct call call[1];
                STORE(threads[0].depth, IN_MPI);
                enter_usual(call, CALL_$NAME, CALLER, FRAME);
            $STEPS$LEARN    return leave(call, result);
            }

            """;

    private static final String TESTING = """
            static APART __attribute__((flatten)) int record_any_$NAME($PARAMETERS, word caller, word frame, bool made) {
                if (made) swap_handles($COUNT, $PLACES);
            $BODY}
            static int make_$NAME($PARAMETERS, word caller, word frame) {
                if ($STATUS == (word)$IGNORED) $STATUS = (word)late_test.statuses;
                $SAVE;
                begin_test($COUNT, $PLACES);
                int result = (($NAME_type *)mpi.real[CALL_$NAME])($ARGUMENTS);
                $RESTORE;
                if (count_in_vain(result, $COUNT, $DONE)) return MPI_SUCCESS;
                return record_any_$NAME($ARGUMENTS, caller, frame, true);
            }
            static APART __attribute__((flatten)) int put_off_$NAME($PARAMETERS, word caller, word frame) {
                if (put_off(CALL_$NAME, caller, frame, $COUNT, $PLACES)) return make_$NAME($ARGUMENTS, caller, frame);
                return record_any_$NAME($ARGUMENTS, caller, frame, false);
            }
            __attribute__((flatten)) int record_$NAME($PARAMETERS) {
                if (put_off_usual(CALL_$NAME, CALLER, $COUNT, $PLACES)) return make_$NAME($ARGUMENTS, CALLER, FRAME);
                return put_off_$NAME($ARGUMENTS, CALLER, FRAME);
            }
            """;

    // A step of a learned loop goes from MPI_X straight to the library, with its arguments still in their registers.
    private static final String REPEAT_START = """
                struct step *step = expected_step();
                if (!RARELY(!is_call_of(step, CALL_$NAME, CALLER))) {
                    if (RARELY(!has_same_message(step, $MESSAGE))) return adapt_$NAME($ARGUMENTS);
                    repeat_start(step, $SENDS);
                    return finish_start(step, (($NAME_type *)mpi.real[CALL_$NAME])($ARGUMENTS), request);
                }
            """;

    private static final String ADAPT_START = """
            static APART __attribute__((flatten)) int adapt_$NAME($PARAMETERS) {
                struct step *step = adapt_start($MESSAGE);
                if (!step) return (($NAME_type *)__atomic_load_n(&mpi.entry[CALL_$NAME], __ATOMIC_ACQUIRE))($ARGUMENTS);
                repeat_start(step, $SENDS);
                return finish_start(step, (($NAME_type *)mpi.real[CALL_$NAME])($ARGUMENTS), request);
            }

            """;

    private static final String REPEAT_WAIT = """
                struct step *step = repeat_wait(CALL_$NAME, CALLER, $COUNT, $PLACES);
                if (!RARELY(!step)) {
                    $STATUS = statuses_of(step, $STATUS, $STATUS == (word)$IGNORED);
                    return finish_wait(step, (($NAME_type *)mpi.real[CALL_$NAME])($ARGUMENTS));
                }
            """;

    private static final String LEARN_START = """
                if (result == MPI_SUCCESS && RARELY(is_learning())) learn_start(CALL_$NAME, CALLER, call->own, $MESSAGE);
            """;

    private static final String LEARN_WAIT = """
                if (result == MPI_SUCCESS && RARELY(is_learning())) learn_wait(CALL_$NAME, CALLER, call->held);
            """;

    private static final String INIT = """
                bool watched = prepare_monitor();
                int result = (($NAME_type *)real_function(CALL_$NAME))($ARGUMENTS);
                if (watched) start_monitor(result);
                return result;
            """;

    private static final String RECORDED = """
                struct call call[1];
                if (!enter(call, CALL_$NAME, $DEPTH, $CALLER)) return $MADE(($NAME_type *)real_function(CALL_$NAME))($ARGUMENTS);
                if (RARELY(monitor.observed)) observe_start($INVOCATION);
            $STEPS    if (RARELY(monitor.observed)) observe_end($INVOCATION, result);
                return leave(call, result);
            """;

    private static final String STEPS = """
                $BEFORE;
                before_library(call);
                int result = $MADE(($NAME_type *)mpi.real[CALL_$NAME])($ARGUMENTS);
                after_library(call);
                if (!RARELY(result != MPI_SUCCESS)) {
                    $AFTER;
                }
            """;

    private final List<WrappedCall> calls;
    private final Map<String, String> declaredParameters = new HashMap<>();

    /**
     * Takes the calls that this MPI declares. A program may look for a name to learn what its MPI can do.
     *
     * @param header {@code mpi.h}, preprocessed
     */
    Wrappers(List<WrappedCall> known, String header) {
        Map<String, Integer> arities = new HashMap<>();
        for (Matcher found = DECLARATION.matcher(header); found.find(); ) {
            declaredParameters.put(found.group(1), found.group(2).strip().replaceAll("[^\\w*,\\[\\]]+", " "));
            arities.put(
                    found.group(1),
                    found.group(2).strip().equals("void") ? 0 : found.group(2).split(",", -1).length);
        }
        calls = known.stream().filter(call -> arities.containsKey(call.name())).toList();
        for (WrappedCall call : calls) {
            if (!Objects.equals(arities.get(call.name()), call.parameters().size())) {
                throw new FloeException(
                        "this MPI declares MPI_" + call.name()
                                + " with other parameters than the standard does. Use Open MPI, MPICH or one of their relatives");
            }
        }
    }

    String declarations() {
        return "enum { " + each(call -> "CALL_" + call.name()) + ", CALL_COUNT };\n" + CallLogHeader.text(calls);
    }

    String definitions() {
        return calls.stream().map(Wrappers::define).collect(Collectors.joining())
                + "const char *const CALL_NAMES[CALL_COUNT] = {" + each(call -> "\"MPI_" + call.name() + "\"") + "};\n"
                + "const char *const CALL_PARAMETERS[CALL_COUNT] = {"
                + each(call -> "\"" + declaredParameters.get(call.name()) + "\"") + "};\n"
                + "struct library mpi = {.entry = {" + each(call -> "(function)first_" + call.name()) + "}};\n"
                + "const function WRAPPERS[CALL_COUNT] = {" + each(call -> "(function)record_" + call.name()) + "};\n";
    }

    private String each(Function<WrappedCall, String> text) {
        return calls.stream().map(text).collect(Collectors.joining(",\n    "));
    }

    private static String template(WrappedCall call) {
        boolean hasOneStatus = call.parameters().contains("status");
        String template = switch (call.hot() ? call.kind() : "cold") {
            case "cold" -> FRAME + PLAIN;
            case "testing" -> FRAME + TESTING;
            case "starting" -> repeatable(REPEAT_START, LEARN_START).replace("$ADAPT", ADAPT_START);
            case "waiting" -> repeatable(REPEAT_WAIT, LEARN_WAIT);
            default -> FRAME + HOT;
        };
        return template.replaceAll("\\$(ADAPT|ATTRIBUTES|REPEAT|LEARN)", "")
                .replace("$MESSAGE", "arguments_of(N(count), type, peer, tag, comm)")
                .replace("$COUNT", count(call))
                .replace("$PLACES", places(call))
                .replace("$SAVE", eachParameter(call, "late_test.arguments[%2$d] = %1$s"))
                .replace("$RESTORE", eachParameter(call, "%1$s = late_test.arguments[%2$d]"))
                .replace("$STATUS", hasOneStatus ? "status" : "statuses")
                .replace("$IGNORED", hasOneStatus ? "MPI_STATUS_IGNORE" : "MPI_STATUSES_IGNORE")
                .replace("$DONE", call.parameters().contains("done") ? "done" : "flag");
    }

    private static String count(WrappedCall call) {
        return call.parameters().contains("count") ? "(int)count" : "1";
    }

    private static String places(WrappedCall call) {
        return call.parameters().contains("count") ? "requests" : "request";
    }

    private static String eachParameter(WrappedCall call, String statement) {
        return IntStream.range(0, call.parameters().size())
                .mapToObj(index ->
                        String.format(Locale.ROOT, statement, call.parameters().get(index), index))
                .collect(Collectors.joining("; "));
    }

    // Hot functions lie side by side, and so displace less of the library's code from the processor's caches.
    private static String repeatable(String repeat, String learn) {
        return FRAME.replace("$ATTRIBUTES", "__attribute__((flatten, hot)) ").replace("$REPEAT", repeat)
                + HOT.replace("$LEARN", learn);
    }

    private static String define(WrappedCall call) {
        List<String> before = new ArrayList<>();
        List<String> after = new ArrayList<>();
        boolean hasStatus = call.parameters().contains("status");
        switch (call.kind()) {
            case "blocking" -> {
                before.add("block_on(call, " + call.code() + ")");
                after.add("unblock(call, " + (hasStatus ? "status" : "0") + ")");
            }
            case "starting" -> {
                before.add("call->own = " + call.code());
                after.add("track(call, request)");
            }
            case "persistent" -> after.add("keep_persistent(" + call.code() + ", request)");
            case "unknown" -> before.addAll(List.of("open_wait(call, WAITS_MODE_UNKNOWN)", call.code()));
            default -> before.add(call.code());
        }
        if (hasStatus) before.add("MPI_Status spare; status = status_for(status, &spare)");
        if (call.parameters().contains("statuses")) before.add("statuses = statuses_for(call, statuses)");
        after.add(call.onSuccess());
        String depth = switch (call.nested()) {
            case "callbacks" -> "IN_CALLBACKS";
            case "file" -> "IN_FILE_CALL";
            default -> "IN_MPI";
        };
        // Error handlers and signal handlers call it, and their calls are not recorded.
        String first = call.name().equals("Abort") ? "    note_abort(comm, code);\n" : "";
        boolean tests = call.hot() && call.kind().equals("testing");
        return template(call)
                .replace("$BODY", first + (call.kind().equals("init") ? INIT : RECORDED))
                .replace("$SENDS", Boolean.toString(call.code().contains("_SEND,")))
                .replace("$STEPS", STEPS)
                .replace("$MADE", tests ? "made ? swap_handles(" + count(call) + ", " + places(call) + ") : " : "")
                .replace("$CALLER", call.hot() ? "caller, frame" : "CALLER, FRAME")
                .replace(
                        "$INVOCATION",
                        "(struct invocation){CALL_$NAME, " + call.parameters().size() + ", "
                                + (call.parameters().isEmpty() ? "NULL" : "(const word[]){$ARGUMENTS}")
                                + ", call->thread, call->site}")
                .replace("$BEFORE", String.join("; ", before))
                .replace("$AFTER", String.join("; ", after))
                .replaceAll("\\bN\\(", call.large() ? "(int64_t)(" : "(int)(")
                .replace("$DEPTH", depth)
                .replace(
                        "$PARAMETERS",
                        call.parameters().isEmpty() ? "void" : "word " + String.join(", word ", call.parameters()))
                .replace("$ARGUMENTS", String.join(", ", call.parameters()))
                .replace("$NAME", call.name());
    }
}
