package dev.floe.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.floe.testing.Child;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;

/** Runs {@code floe} for tests. */
public final class Cli {
    private Cli() {}

    /** Runs a command in this JVM, which is much quicker than starting one. */
    public static Child.Result call(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Commands.toRun(arguments)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Child.Result(status, out.toString(), err.toString());
    }

    /** Runs a command as a process of its own, to its end. */
    public static Child.Result run(Map<String, String> environment, String... arguments) {
        return Child.run(environment, Child.java(Main.class, arguments));
    }

    public static Child start(Map<String, String> environment, String... arguments) {
        return Child.start(environment, Child.java(Main.class, arguments));
    }

    public static JsonNode json(Child.Result result) {
        try {
            return new ObjectMapper().readTree(result.out());
        } catch (JsonProcessingException e) {
            throw new AssertionError("not JSON: " + result, e);
        }
    }
}
