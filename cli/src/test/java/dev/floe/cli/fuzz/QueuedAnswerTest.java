package dev.floe.cli.fuzz;

import static dev.floe.cli.fuzz.ProtocolFrames.call;
import static dev.floe.cli.fuzz.ProtocolFrames.frame;
import static dev.floe.cli.fuzz.ProtocolFrames.join;
import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.fuzz.BusyWorker.Call;
import dev.floe.engine.protocol.wire.Frames;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/** Equal counts at both ends tell {@code floe why} that nothing more will come, so a queued answer must be counted. */
class QueuedAnswerTest {
    @Test
    void anAnswerThatWaitsForRoomCountsAsSentOnce() {
        try (BusyWorker worker = new BusyWorker()) {
            byte[] offer = frame(Frames.TAG_OFFER, 1, 0, 50, BusyWorker.LENGTH);
            worker.feed(ByteBuffer.wrap(join(call(Call.TOGGLE_ROOM), call(Call.RECEIVE), offer)));
            assertThat(worker.answersSent()).isEqualTo(1);
            worker.feed(ByteBuffer.wrap(call(Call.TOGGLE_ROOM)));
            assertThat(worker.answersSent()).isEqualTo(1);
        }
    }
}
