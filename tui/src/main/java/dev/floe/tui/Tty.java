package dev.floe.tui;

import com.googlecode.lanterna.TerminalSize;
import com.googlecode.lanterna.terminal.ansi.ANSITerminal;
import dev.floe.engine.os.CFunction;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * This process's terminal in raw mode. Lanterna's own Unix terminal runs {@code stty} and keeps its signal handler
 * and shutdown hook for good, which would disturb the shell or the debugger that has the terminal next.
 */
final class Tty extends ANSITerminal {
    private static final int INPUT = 0;
    private static final int OUTPUT = 1;
    private static final int TCSANOW = 0;
    private static final int TIOCGWINSZ = 0x5413;
    private static final int ICRNL = 0x100;
    private static final int SIGTSTP = 20;
    private static final int TERMIOS_BYTES = 256;
    private static final CFunction IOCTL = CFunction.libc("ioctl");
    private static final CFunction TCSETATTR = CFunction.libc("tcsetattr");
    private static final String OWN_SCREEN = MouseReports.OFF + "\u001b[0m\u001b[?25h\u001b[?1049l";

    private final MemorySegment saved;
    private final MemorySegment window = Arena.ofAuto().allocate(ValueLayout.JAVA_SHORT, 4);
    private final Gate gate;
    private final Thread onSignal = new Thread(this::abandon, "floe-top-restore");

    /** The standard output, until it is shut: a frame must not follow the restored screen. */
    private static final class Gate extends FileOutputStream {
        private boolean shut;

        Gate() {
            super(FileDescriptor.out);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
            if (!shut) super.write(bytes, offset, length);
        }

        synchronized void shut() {
            shut = true;
        }
    }

    private Tty(Gate gate, MemorySegment saved) {
        super(System.in, new BufferedOutputStream(gate, 1 << 16), StandardCharsets.UTF_8);
        this.gate = gate;
        this.saved = saved;
        getInputDecoder().addProfile(() -> List.of(new MouseReports()));
    }

    static Tty open(boolean mouse) throws IOException {
        MemorySegment saved = Arena.ofAuto().allocate(TERMIOS_BYTES, 8);
        if (CFunction.libc("tcgetattr").callInt(INPUT, saved.address()) < 0) {
            throw new IOException("the standard input is not a terminal");
        }
        Tty tty = new Tty(new Gate(), saved);
        Runtime.getRuntime().addShutdownHook(tty.onSignal);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment raw = arena.allocate(TERMIOS_BYTES, 8).copyFrom(saved);
            CFunction.libc("cfmakeraw").callInt(raw.address());
            // Lanterna takes a line feed for Enter, so the terminal must go on translating.
            raw.set(ValueLayout.JAVA_INT, 0, raw.get(ValueLayout.JAVA_INT, 0) | ICRNL);
            TCSETATTR.callInt(INPUT, TCSANOW, raw.address());
        }
        if (mouse) tty.putString(MouseReports.ON);
        return tty;
    }

    /** Does what Ctrl-Z does outside raw mode, and returns when the process goes on. */
    static void suspend() {
        CFunction.libc("kill").callInt(0, SIGTSTP);
        // The signal may be taken by another thread a moment later, and must not find the terminal raw again.
        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
    }

    @Override
    public void putString(String text) throws IOException {
        writeToTerminal(text.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    protected TerminalSize findTerminalSize() {
        boolean known = IOCTL.callInt(OUTPUT, TIOCGWINSZ, window.address()) == 0;
        int rows = Short.toUnsignedInt(window.getAtIndex(ValueLayout.JAVA_SHORT, 0));
        int columns = Short.toUnsignedInt(window.getAtIndex(ValueLayout.JAVA_SHORT, 1));
        return known && rows > 0 && columns > 0 ? new TerminalSize(columns, rows) : new TerminalSize(80, 24);
    }

    @Override
    public void close() throws IOException {
        try {
            putString(MouseReports.OFF);
            super.close();
            flush();
        } finally {
            TCSETATTR.callInt(INPUT, TCSANOW, saved.address());
            try {
                Runtime.getRuntime().removeShutdownHook(onSignal);
            } catch (IllegalStateException _) {
                // The process is ending, and the hook is at work.
            }
        }
    }

    private void abandon() {
        gate.shut();
        System.out.print(OWN_SCREEN);
        System.out.flush();
        TCSETATTR.callInt(INPUT, TCSANOW, saved.address());
    }
}
