package dev.floe.engine.fault.report;

import dev.floe.engine.text.StackFrames;
import dev.floe.engine.text.Text;
import java.util.Map;

/** Every thread's stack as text: a line with its quoted name, then a line {@code \tat FRAME} for each frame. */
public final class ThreadDump {
    private ThreadDump() {}

    public static String format(Map<Thread, StackTraceElement[]> stacks) {
        StringBuilder dump = new StringBuilder();
        for (Map.Entry<Thread, StackTraceElement[]> stack : stacks.entrySet()) {
            dump.append('"').append(Text.printable(stack.getKey().getName())).append("\"\n");
            for (StackTraceElement frame : StackFrames.belowHandler(stack.getValue())) {
                dump.append("\tat ").append(StackFrames.describe(frame)).append('\n');
            }
        }
        return dump.toString();
    }
}
