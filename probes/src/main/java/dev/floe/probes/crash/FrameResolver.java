package dev.floe.probes.crash;

import dev.floe.probes.crash.stack.CppNames;
import dev.floe.probes.crash.stack.Frame;
import dev.floe.probes.crash.stack.Reporter;
import dev.floe.probes.crash.stack.Stack;
import dev.floe.probes.symbols.Demangler;
import dev.floe.probes.symbols.Elf;
import dev.floe.probes.symbols.SourceFrame;
import dev.floe.probes.symbols.SymbolTable;
import dev.floe.probes.symbols.Symbolizer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Adds names and source lines to stacks, asking about each binary once. */
final class FrameResolver {
    private static final int PAGE_MASK = 0xfff;

    /** A return address points past its call, perhaps into the next line or function; a faulting address does not. */
    private record Site(Frame frame, boolean isReturn) {
        static Site of(Stack stack, int place) {
            boolean faulted = place == stack.handlers() && stack.wasInterrupted();
            boolean alreadyAdjusted = stack.format() == Reporter.ASAN || stack.format() == Reporter.FLOE;
            return new Site(stack.frames().get(place).numbered(0), !faulted && !alreadyAdjusted);
        }
    }

    private final Map<Site, List<SourceFrame>> resolved = new HashMap<>();
    private final Consumer<String> notes;
    private final Map<String, String> demangled;

    /** Without binaries, names are only demangled. */
    FrameResolver(Collection<Stack> stacks, @Nullable Binaries binaries, Consumer<String> notes) throws IOException {
        this.notes = notes;
        Map<String, Set<Site>> byModule = new LinkedHashMap<>();
        Set<String> names = new LinkedHashSet<>();
        for (Stack stack : stacks) {
            for (int place = 0; place < stack.frames().size(); place++) {
                Frame frame = stack.frames().get(place);
                names.add(frame.name());
                if (binaries != null
                        && place >= stack.handlers()
                        && frame.module() != null
                        && frame.line() == Frame.UNKNOWN) {
                    byModule.computeIfAbsent(frame.module(), _ -> new LinkedHashSet<>())
                            .add(Site.of(stack, place));
                }
            }
        }
        demangled = Demangler.demangle(names);
        if (demangled.isEmpty() && names.stream().anyMatch(Demangler::isMangled))
            notes.accept("install c++filt (binutils) to demangle C++ names");
        if (binaries == null) return;
        for (Set<Site> sites : byModule.values()) {
            Optional<Path> binary = binaries.find(sites.iterator().next().frame());
            if (binary.isPresent()) resolve(binary.get(), sites);
        }
    }

    private void resolve(Path binary, Set<Site> sites) throws IOException {
        Optional<Symbolizer> symbolizer = Symbolizer.find();
        if (symbolizer.isEmpty()) {
            notes.accept("install addr2line (binutils) or llvm-symbolizer to get source lines");
            return;
        }
        boolean fixed = Elf.of(binary) == Elf.FIXED;
        SymbolTable symbols = SymbolTable.of(binary);
        Map<String, OptionalLong> starts = new HashMap<>();
        Map<Site, Long> addresses = new HashMap<>();
        for (Site site : sites) {
            Frame frame = site.frame();
            long address = fixed && frame.pc() > 0 ? frame.pc() : frame.offset();
            OptionalLong start = frame.displacement() == Frame.UNKNOWN
                    ? OptionalLong.empty()
                    : starts.computeIfAbsent(frame.name(), symbols::addressOf);
            if (start.isPresent()) {
                address = start.getAsLong() + frame.displacement();
                if (frame.pc() > 0 && ((address ^ frame.pc()) & PAGE_MASK) != 0) {
                    notes.accept(binary + " was not used: " + frame.name()
                            + " lies elsewhere in it, so it is not the build that crashed");
                    return;
                }
            }
            if (address > 0) addresses.put(site, site.isReturn() ? address - 1 : address);
        }
        if (addresses.isEmpty()) return;
        Map<Long, List<SourceFrame>> calls = symbolizer.get().resolve(binary, addresses.values());
        addresses.forEach((site, address) -> resolved.put(site, calls.getOrDefault(address, List.of())));
    }

    Stack improve(Stack stack) {
        if (resolved.isEmpty() && demangled.isEmpty()) return stack;
        List<Frame> frames = new ArrayList<>();
        for (int place = 0; place < stack.frames().size(); place++) {
            Frame frame = stack.frames().get(place);
            List<SourceFrame> calls =
                    place < stack.handlers() ? List.of() : resolved.getOrDefault(Site.of(stack, place), List.of());
            String signature = demangled.get(frame.name());
            if (calls.isEmpty()) frames.add(signature == null ? frame : frame.named(CppNames.plain(signature)));
            for (int call = 0; call < calls.size(); call++) {
                SourceFrame source = calls.get(call);
                Frame located = frame.named(CppNames.plain(source.function())).from(source.file(), source.line());
                frames.add(call < calls.size() - 1 ? located.asInlined() : located);
            }
        }
        return stack.withNames(frames);
    }
}
