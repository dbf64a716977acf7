package dev.floe.engine.fault;

import dev.floe.engine.os.Text;
import java.util.Map;

/** Every thread's stack as text: a line with its quoted name, then a line {@code \tat FRAME} for each frame. */
public final class ThreadDump {
    private ThreadDump() {}

    public static String take() {
        return format(Thread.getAllStackTraces());
    }

    static String format(Map<Thread, StackTraceElement[]> stacks) {
        StringBuilder dump = new StringBuilder();
        for (Map.Entry<Thread, StackTraceElement[]> stack : stacks.entrySet()) {
            dump.append('"').append(Text.printable(stack.getKey().getName())).append("\"\n");
            for (StackTraceElement frame : Frames.belowHandler(stack.getValue())) {
                dump.append("\tat ").append(Frames.describe(frame)).append('\n');
            }
        }
        return dump.toString();
    }
}
