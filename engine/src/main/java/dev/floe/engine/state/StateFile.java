package dev.floe.engine.state;

import dev.floe.engine.os.OsException;
import dev.floe.engine.os.Platform;
import dev.floe.engine.os.ProcessIdentity;
import dev.floe.engine.os.Raw;
import dev.floe.engine.os.SharedFile;
import dev.floe.engine.text.Log;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * This process's state file. It is made on first use and never unmapped. It is removed when the process ends well: with
 * every job and worker closed, and no fault.
 */
public final class StateFile {
    private static @Nullable StateFile current;

    private final Path path;
    private final @Nullable SharedFile file;
    private final long header;
    private final AtomicInteger users = new AtomicInteger();
    private final List<Runnable> atExit = new CopyOnWriteArrayList<>();
    private volatile boolean kept;
    private volatile boolean ending;
    private long length = Platform.PAGE_ALIGNMENT;
    private int tables;

    private StateFile(Path path, @Nullable SharedFile file, long header) {
        this.path = path;
        this.file = file;
        this.header = header;
    }

    public static synchronized StateFile current() {
        if (current == null) current = create();
        return current;
    }

    /** Where the file is. Files that share its stem (see {@link FloeDirectory#companion}) are removed with it. */
    public Path path() {
        return path;
    }

    /** Notes that a job or worker is open. A process that ends before it is released keeps its file. */
    public void retain() {
        users.incrementAndGet();
    }

    public void release() {
        users.decrementAndGet();
        // The program's own shutdown hook may close a worker after the engine's hook has run.
        if (ending) removeIfEndedWell();
    }

    /** Keeps the file as evidence, however the process ends. */
    public void keep() {
        kept = true;
    }

    private static StateFile create() {
        Path folder = FloeDirectory.prepare();
        StaleFiles.prune(folder);
        String name = ProcessIdentity.self().pid() + "-" + HexFormat.of().formatHex(Platform.randomBytes(4));
        StateFile state = open(folder, name + FloeDirectory.STATE_SUFFIX);
        Raw.putLong(state.header + Layout.VERSION_OFFSET, Layout.VERSION);
        ProcessRow.createIn(state);
        Raw.putRelease(state.header, Layout.MAGIC);
        StaleFiles.keepFresh(state.path, StateVariables.KEEP_TIME.get());
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(state::end, "floe-exit"));
        } catch (IllegalStateException _) {
            // The process is already ending, so its file stays until it is pruned.
        }
        return state;
    }

    private static StateFile open(Path folder, String name) {
        Path path = folder.resolve(name);
        SharedFile file = null;
        try {
            file = SharedFile.create(folder, name);
            file.reserve(0, Platform.PAGE_ALIGNMENT);
            return new StateFile(path, file, file.map(0, Layout.HEADER_BYTES, true));
        } catch (OsException e) {
            warnOfLoss(e);
            if (file != null) file.close();
            removeQuietly(path);
            return new StateFile(path, null, privateMemory(Layout.HEADER_BYTES));
        }
    }

    synchronized TableSpace addTable(String description, int rowBytes, int capacity) {
        if (tables == Layout.MAX_TABLES || description.length() >= Layout.DESCRIPTION_BYTES) {
            throw new IllegalStateException("the state file has no room for the table " + description);
        }
        long bytes = TableSpace.bytes(rowBytes, capacity);
        long address = mapAtEnd(bytes, rowBytes);
        boolean shared = address != 0;
        if (!shared) address = privateMemory(bytes);
        long entry = shared ? header + Layout.entryOffset(tables) : privateMemory(Layout.ENTRY_BYTES);
        Raw.ALL.setString(address, description);
        Raw.putLong(entry + Layout.ENTRY_OFFSET, length);
        Raw.putLong(entry + Layout.ENTRY_ROW_BYTES, rowBytes);
        Raw.putLong(entry + Layout.ENTRY_CAPACITY, capacity);
        if (shared) {
            length += bytes;
            Raw.putRelease(header + Layout.TABLE_COUNT_OFFSET, ++tables);
        }
        return new TableSpace(shared ? file : null, entry, address, rowBytes, capacity);
    }

    /** A table joins the file only with room for its first row, so that a process can always read its own. */
    private long mapAtEnd(long bytes, int rowBytes) {
        if (file == null) return 0;
        try {
            file.resize(length + bytes);
            file.reserve(length, (long) Layout.DESCRIPTION_BYTES + rowBytes);
            return file.map(length, bytes, false);
        } catch (OsException e) {
            warnOfLoss(e);
            return 0;
        }
    }

    static void warnOfLoss(OsException cause) {
        Log.warnOnce(
                "state file",
                "tools will not see all of this process's state: " + cause.getMessage()
                        + ". Free some space, or set FLOE_DIR to another folder.");
    }

    private static long privateMemory(long bytes) {
        return Arena.global().allocate(bytes, 64).address();
    }

    /** Runs an action as the process ends, before the file is removed. */
    public void closeAtExit(Runnable action) {
        atExit.add(action);
    }

    private void end() {
        for (Runnable action : atExit) action.run();
        ending = true;
        removeIfEndedWell();
    }

    private void removeIfEndedWell() {
        if (!kept && users.get() == 0) removeQuietly(path);
    }

    static void removeQuietly(Path stateFile) {
        try {
            FloeDirectory.remove(stateFile);
        } catch (IOException _) {
            // The folder may be gone already; what stays is pruned later.
        }
    }
}
