package dev.floe.probes.calls;

import dev.floe.probes.calls.CallLogFormat.Trait;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A place from which a rank calls one MPI function. */
public final class CallSite {
    private static final Pattern SEND = Pattern.compile("i?([bsr]?)send(_init)?");

    /** What the call does, as far as a replay cares. */
    public enum Role {
        SEND,
        RECEIVE,
        EXCHANGE,
        PROBE,
        /** A probe that takes its message, for a later call to receive. */
        CLAIM,
        RECEIVE_CLAIMED,
        COLLECTIVE,
        START,
        CANCEL,
        FREE_REQUEST,
        /** A wait or a test. */
        COMPLETE,
        FINALIZE,
        ABORT,
        OTHER
    }

    private final String name;
    private final String location;
    private final long traits;
    private final int[] indices = new int[Parameter.values().length];
    private final int parameterCount;
    private final Role role;
    private final Operation.Mode mode;
    private final String pattern;

    CallSite(String name, String location, long traits, List<String> parameters) {
        this.name = name;
        this.location = location;
        this.traits = traits;
        parameterCount = parameters.size();
        for (Parameter parameter : Parameter.values())
            indices[parameter.ordinal()] = parameters.indexOf(parameter.name().toLowerCase(Locale.ROOT));
        String plain = name.substring(name.indexOf('_') + 1).toLowerCase(Locale.ROOT);
        Matcher send = SEND.matcher(plain);
        role = send.matches() ? Role.SEND : roleOf(plain);
        mode = switch (role == Role.SEND ? send.group(1) : "") {
            case "b" -> Operation.Mode.BUFFERED;
            case "s" -> Operation.Mode.SYNCHRONOUS;
            case "r" -> Operation.Mode.READY;
            default -> Operation.Mode.STANDARD;
        };
        int from = has(Parameter.REQUEST) && plain.startsWith("i") ? 1 : 0;
        pattern = plain.substring(from).replace("_init", "").replace("neighbor_", "");
    }

    private Role roleOf(String plain) {
        if (is(Trait.COLLECTIVE)) return Role.COLLECTIVE;
        if (is(Trait.COMPLETES)) return Role.COMPLETE;
        return switch (plain) {
            case "recv", "irecv", "recv_init" -> Role.RECEIVE;
            case "sendrecv", "isendrecv", "sendrecv_replace", "isendrecv_replace" -> Role.EXCHANGE;
            case "probe", "iprobe" -> Role.PROBE;
            case "mprobe", "improbe" -> Role.CLAIM;
            case "mrecv", "imrecv" -> Role.RECEIVE_CLAIMED;
            case "start", "startall" -> Role.START;
            case "cancel" -> Role.CANCEL;
            case "request_free" -> Role.FREE_REQUEST;
            case "finalize" -> Role.FINALIZE;
            case "abort" -> Role.ABORT;
            default -> Role.OTHER;
        };
    }

    /** Such as {@code MPI_Send}, for the large-count form too. */
    public String name() {
        return name;
    }

    /** {@code FILE:LINE} where that is known, and otherwise what is; perhaps nothing. */
    public String location() {
        return location;
    }

    public Role role() {
        return role;
    }

    /** The name in lower case without what tells the form: {@code gatherv} for {@code MPI_Igatherv} and its like. */
    public String pattern() {
        return pattern;
    }

    Operation.Mode mode() {
        return mode;
    }

    public boolean is(Trait trait) {
        return (traits & trait.bit()) != 0;
    }

    public boolean has(Parameter parameter) {
        return indexOf(parameter) >= 0;
    }

    /** Whether the call cannot end before all that it is given or starts is complete. */
    public boolean waitsForAll() {
        return !is(Trait.POLLS)
                && !has(Parameter.INDEX)
                && !has(Parameter.DONE)
                && !makesRequest()
                && role != Role.START;
    }

    /** Whether the call gives the program a new request. */
    public boolean makesRequest() {
        return has(Parameter.REQUEST)
                && switch (role) {
                    case START, CANCEL, FREE_REQUEST, COMPLETE -> false;
                    default -> true;
                };
    }

    int indexOf(Parameter parameter) {
        return indices[parameter.ordinal()];
    }

    int parameterCount() {
        return parameterCount;
    }

    /** Gives {@code MPI_Send at app.c:9}. */
    @Override
    public String toString() {
        return location.isEmpty() ? name : name + " at " + location;
    }
}
