package dev.floe.engine.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.engine.api.RequestException;
import dev.floe.engine.api.RequestException.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class UncaughtHandlerTest {
    @Test
    void aPeersEndIsKnownThroughAStreamOrAFuture() {
        var lost = new RequestException(Kind.PEER_FAILED, 1, "gone");
        var truncated = new RequestException(Kind.TRUNCATED, 1, "too long");
        assertThat(UncaughtHandler.followsFromPeer(new UncheckedIOException(new IOException(lost))))
                .isTrue();
        assertThat(UncaughtHandler.followsFromPeer(new CompletionException(lost)))
                .isTrue();
        assertThat(UncaughtHandler.followsFromPeer(new CompletionException(truncated)))
                .isFalse();
        assertThat(UncaughtHandler.followsFromPeer(new IOException("disk full")))
                .isFalse();
    }
}
