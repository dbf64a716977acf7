package dev.floe.engine.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.protocol.Channel;
import dev.floe.engine.protocol.wire.Frames;
import dev.floe.testing.Await;
import dev.floe.testing.Ranks;
import org.junit.jupiter.api.Test;

class LostPeerTest {
    // A transport may go on asking in the middle of a long frame whose sender's host has gone.
    @Test
    void aReadThatBringsNothingIsNoSignOfLife() {
        Ranks.run(1, "self", rank -> {
            Channel channel = ((LocalWorker) rank.worker()).core.channels.rank(0);
            channel.lost("its host has gone");
            Await.until("the channel ends", () -> {
                channel.receiveFrom(Frames.DATA, 1, (_, _, _) -> 0, 100);
                rank.worker().progress();
                return channel.endKind() != null;
            });
            assertThat(channel.endKind()).isEqualTo(RequestException.Kind.PEER_FAILED);
        });
    }
}
