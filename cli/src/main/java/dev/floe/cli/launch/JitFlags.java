package dev.floe.cli.launch;

import java.util.List;
import java.util.stream.Stream;

/**
 * Has the JIT compile the engine's paths apart from their callers. Inlined into a large loop, they use up the compiler's
 * budget, and the accesses to memory that are left over become calls. The public methods also stay small this way, which
 * lets the JIT remove the allocation of a status.
 */
final class JitFlags {
    static final List<String> METHODS = List.of(
            "dev.floe.engine.protocol.Operation::awaitFound",
            "dev.floe.engine.protocol.am.MessageFastPath::write",
            "dev.floe.engine.protocol.am.MessageReceiver::handleAlike",
            "dev.floe.engine.protocol.am.MessageSender::send",
            "dev.floe.engine.protocol.tag.TagFastPath::take",
            "dev.floe.engine.protocol.tag.TagFastPath::takeLonger",
            "dev.floe.engine.protocol.tag.TagFastPath::takeTiny",
            "dev.floe.engine.protocol.tag.TagFastPath::write",
            "dev.floe.engine.protocol.tag.TagSender::send",
            "dev.floe.engine.ring.RingReader::poll",
            "dev.floe.engine.worker.Tags::receive",
            "dev.floe.engine.worker.Tags::receiveFound");

    static final List<String> ALL = Stream.concat(
                    Stream.of("quiet"), METHODS.stream().map(method -> "dontinline," + method))
            .map(command -> "-XX:CompileCommand=" + command)
            .toList();

    private JitFlags() {}
}
