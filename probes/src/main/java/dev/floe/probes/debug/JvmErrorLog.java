package dev.floe.probes.debug;

import dev.floe.engine.fault.report.SourceFinder;
import dev.floe.engine.text.StackFrames;
import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.attribute.LineNumberInfo;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The parts of a rank's {@code hs_err} file that its fault report needs. */
record JvmErrorLog(List<String> lines) {
    private static final Pattern HEADER = Pattern.compile("# +(.+?),? pid=(\\d{1,9}), tid=(\\d{1,9})");
    private static final Pattern SIGNAL = Pattern.compile(
            "siginfo: si_signo: \\d+ \\((\\w+)\\), si_code: \\S+ \\((\\w+)\\)(?:, si_addr: 0x0*(\\w+))?.*");
    private static final Pattern THREAD = Pattern.compile("Current thread \\(\\w+\\): +\\w+ \"(.*)\".*");
    private static final Pattern NATIVE_FRAME =
            Pattern.compile("[CV] +\\[(.+?)\\+0x(\\p{XDigit}{1,15})](?: +(.+?)\\+0x\\p{XDigit}+.*)?");
    private static final Pattern JAVA_FRAME =
            Pattern.compile("[jJ] (?:[^(]* )?([^\\s(]+)\\.([^\\s(.]+)(\\([^\\s+]*)(?:\\+(\\d{1,5}))?.*");

    static JvmErrorLog read(Path file) throws IOException {
        return new JvmErrorLog(new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                .lines()
                .toList());
    }

    /** Gives {@code SIGSEGV (SEGV_MAPERR) at address 0x5}, {@code SIGABRT}, or the JVM's words for its own failure. */
    String cause() {
        return first(SIGNAL)
                .map(signal -> signal.group(3) == null
                        ? signal.group(1)
                        : signal.group(1) + " (" + signal.group(2) + ") at address 0x" + signal.group(3))
                .or(() -> first(HEADER).map(header -> header.group(1)))
                .orElse("a native fault, of which the JVM could write no log");
    }

    /** The kernel's id of the faulting thread, or 0. */
    long threadId() {
        return first(HEADER).map(header -> Long.parseLong(header.group(3))).orElse(0L);
    }

    String threadName() {
        return first(THREAD).map(thread -> thread.group(1)).orElse("native");
    }

    /** The faulting thread's Java frames. Only those that were being interpreted get a line. */
    List<String> javaFrames(SourceFinder classes) {
        return section("Java frames:").stream()
                .map(JAVA_FRAME::matcher)
                .filter(Matcher::matches)
                .map(frame -> StackFrames.describe(locate(frame, classes)))
                .filter(frame -> !ThreadStack.isGenerated(frame))
                .toList();
    }

    /** The log has a bytecode offset, which the class file turns into a line. */
    private static StackTraceElement locate(Matcher frame, SourceFinder classes) {
        String type = frame.group(1);
        String method = frame.group(2);
        StackTraceElement unknown = new StackTraceElement(type, method, null, -1);
        if (frame.group(4) == null || StackFrames.isJdks(type)) return unknown;
        try {
            ClassModel model = ClassFile.of().parse(classes.find(type.replace('.', '/') + ".class"));
            String file = model.findAttribute(Attributes.sourceFile())
                    .map(source -> source.sourceFile().stringValue())
                    .orElse(null);
            int line = model.methods().stream()
                    .filter(candidate -> candidate.methodName().equalsString(method)
                            && candidate.methodType().equalsString(frame.group(3)))
                    .flatMap(found ->
                            found.code().flatMap(code -> code.findAttribute(Attributes.lineNumberTable())).stream())
                    .flatMap(table -> table.lineNumbers().stream())
                    .filter(entry -> entry.startPc() <= Integer.parseInt(frame.group(4)))
                    .max(Comparator.comparingInt(LineNumberInfo::startPc))
                    .map(LineNumberInfo::lineNumber)
                    .orElse(-1);
            return new StackTraceElement(type, method, file, line);
        } catch (IllegalArgumentException noSuchClassFile) {
            return unknown;
        }
    }

    /** The frames above the Java ones. The JVM follows frame pointers, so optimised code may leave only the first. */
    List<NativeFrame> nativeFrames() {
        MemoryMap map = new MemoryMap(lines);
        List<NativeFrame> frames = section("Native frames:").stream()
                .map(NATIVE_FRAME::matcher)
                .takeWhile(Matcher::matches)
                .map(frame -> new NativeFrame(
                        frame.group(3) == null ? NativeFrame.UNKNOWN : frame.group(3),
                        "",
                        0,
                        map.pathOf(frame.group(1)).orElse(frame.group(1)),
                        Long.parseLong(frame.group(2), 16)))
                .toList();
        // A return address may already belong to the next line.
        List<Long> addresses = IntStream.range(0, frames.size())
                .mapToObj(i -> map.addressOf(frames.get(i)) - (i == 0 ? 0 : 1))
                .toList();
        // A JVM often unpacks a library after its start, so a file's time proves nothing.
        Map<Long, List<NativeFrame>> named = new FrameNames().resolve(addresses, map, Long.MAX_VALUE);
        List<NativeFrame> resolved = new ArrayList<>();
        for (int i = 0; i < frames.size(); i++) {
            List<NativeFrame> calls = named.getOrDefault(addresses.get(i), List.of());
            resolved.addAll(calls.getFirst().function().equals(NativeFrame.UNKNOWN) ? List.of(frames.get(i)) : calls);
        }
        return resolved;
    }

    private List<String> section(String heading) {
        return lines.stream()
                .dropWhile(line -> !line.startsWith(heading))
                .skip(1)
                .takeWhile(line -> !line.isEmpty())
                .toList();
    }

    private Optional<Matcher> first(Pattern pattern) {
        return lines.stream().map(pattern::matcher).filter(Matcher::matches).findFirst();
    }
}
