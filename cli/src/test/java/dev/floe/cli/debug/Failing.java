package dev.floe.cli.debug;

import dev.floe.engine.api.ConfigurationException;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.fault.Faults;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Phaser;

/** A process that fails in the way that its first argument names. */
final class Failing {
    private static Object[] hoard;

    private Failing() {}

    public static void main(String[] arguments) throws Throwable {
        Thread.setDefaultUncaughtExceptionHandler((_, _) -> System.out.print("the user's handler ran\n"));
        Faults.install();
        Faults.guardThread();
        Faults.addHistory(() -> List.of("sent 8 B to rank 1"));
        switch (arguments[0]) {
            case "wrapped" -> throw new UncheckedIOException("no \u001b[2Jinput", new IOException("disk gone"));
            case "setting" -> throw new ConfigurationException("transport has no component 'x'");
            case "violation" -> check(21);
            case "recursion" -> descend();
            case "harmless" -> survive();
            case "heap" -> fillHeap();
            case "together" -> failTogether();
            case "handler" -> breakHandler();
            case "parse" -> parse("4x2");
            default -> callNative(Path.of(arguments[1]), arguments[0]);
        }
    }

    private static void check(int half) {
        int answer = half * 2;
        throw Faults.violation("the answer is " + answer);
    }

    private static void descend() {
        turn();
    }

    private static void turn() {
        descend();
    }

    private static void survive() {
        int caught = 0;
        for (int i = 0; i < 20; i++) {
            try {
                if (hoard.length == 0) return;
            } catch (NullPointerException _) {
                caught++;
            }
            try {
                descend();
            } catch (StackOverflowError _) {
                caught++;
            }
        }
        System.out.println("caught " + caught);
    }

    private static void fillHeap() {
        while (true) hoard = new Object[] {hoard};
    }

    private static void failTogether() {
        Phaser start = new Phaser(3);
        for (int i = 0; i < 3; i++) {
            Thread.ofPlatform().name("failing-" + i).start(() -> {
                start.arriveAndAwaitAdvance();
                throw new IllegalStateException("together");
            });
        }
    }

    private static void breakHandler() {
        Faults.addListener(_ -> {
            throw new AssertionError("broken listener");
        });
        throw new FloeException("unspeakable") {
            @Override
            public String getMessage() {
                throw new IllegalStateException();
            }
        };
    }

    private static void parse(String digits) {
        try {
            System.out.println(Integer.parseInt(digits));
        } catch (NumberFormatException _) {
            System.out.println("recovered");
        }
    }

    @SuppressWarnings("restricted")
    private static void callNative(Path library, String name) throws Throwable {
        MethodHandle function = Linker.nativeLinker()
                .downcallHandle(
                        SymbolLookup.libraryLookup(library, Arena.global()).findOrThrow(name),
                        FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));
        System.out.println((int) function.invokeExact(21));
    }
}
