package dev.floe.engine.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.fault.Faults;
import dev.floe.engine.fault.Freeze;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class StackFramesTest {
    private static final Pattern COUNT = Pattern.compile("\\.\\.\\. the (\\d*) ?frames? above occurs? (\\d+) times");

    @Test
    void foldsRecursionToOneCycleAndACount() {
        assertThat(StackFrames.fold(letters("x" + "ab".repeat(500) + "m")))
                .containsExactly("x", "a", "b", "... the 2 frames above occur 500 times", "m");
    }

    @Test
    void leavesTwoRepeatsAlone() {
        assertThat(StackFrames.fold(letters("aabcbc"))).isEqualTo(letters("aabcbc"));
    }

    @Test
    void prefersTheOuterRecursionToOneInsideIt() {
        assertThat(StackFrames.fold(letters("aaab".repeat(9))))
                .containsExactly("a", "a", "a", "b", "... the 4 frames above occur 9 times");
    }

    @Test
    void foldingLosesNoFrame() {
        Random random = new Random(4);
        for (int round = 0; round < 300; round++) {
            StringBuilder stack = new StringBuilder();
            random.ints(random.nextInt(60), 0, 2).forEach(frame -> stack.append((char) ('a' + frame)));
            List<String> frames = letters(stack.toString());
            assertThat(unfold(StackFrames.fold(frames))).isEqualTo(frames);
        }
    }

    @Test
    void dropsTheHandlersFramesAndWhatTheyCalled() {
        StackTraceElement check = new StackTraceElement("dev.floe.engine.memory.pool.Pool", "release", "Pool.java", 9);
        StackTraceElement main = new StackTraceElement("App", "main", "App.java", 3);
        StackTraceElement[] stack = {
            new StackTraceElement("java.lang.Thread", "sleep", "Thread.java", 1),
            new StackTraceElement(Freeze.class.getName(), "hold", "Freeze.java", 1),
            new StackTraceElement(Faults.class.getName(), "violation", "Faults.java", 1),
            check,
            main
        };
        assertThat(StackFrames.belowHandler(stack)).containsExactly(check, main);
        assertThat(StackFrames.parse(StackFrames.describe(check))).isEqualTo(check);
    }

    private static List<String> letters(String frames) {
        return frames.chars().mapToObj(Character::toString).toList();
    }

    private static List<String> unfold(List<String> folded) {
        List<String> frames = new ArrayList<>();
        for (String line : folded) {
            Matcher count = COUNT.matcher(line);
            if (!count.matches()) {
                frames.add(line);
                continue;
            }
            int length = count.group(1).isEmpty() ? 1 : Integer.parseInt(count.group(1));
            List<String> cycle = List.copyOf(frames.subList(frames.size() - length, frames.size()));
            for (int i = 1; i < Integer.parseInt(count.group(2)); i++) frames.addAll(cycle);
        }
        return frames;
    }
}
