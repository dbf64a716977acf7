package dev.floe.engine.collective;

import dev.floe.engine.api.ClaimedMessage;
import dev.floe.engine.api.Payload;
import dev.floe.engine.api.Request;
import dev.floe.engine.api.Status;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Optional;

/** A group that fails if a collective uses the messaging that belongs to the user. */
abstract class CollectivesOnly extends CollectiveGroup {
    @Override
    public void send(int peer, long tag, MemorySegment data) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Request isend(int peer, long tag, MemorySegment data) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Request isend(int peer, long tag, Payload data) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Request issend(int peer, long tag, MemorySegment data) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Request issend(int peer, long tag, Payload data) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Status receive(int source, long tag, MemorySegment buffer) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Request ireceive(int source, long tag, MemorySegment buffer) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Request ireceive(int source, long tag, Payload buffer) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Request ireceive(int source, long tag, long mask, MemorySegment buffer) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Status probe(int source, long tag) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Status> tryProbe(int source, long tag) {
        throw new UnsupportedOperationException();
    }

    @Override
    public ClaimedMessage claim(int source, long tag) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Optional<ClaimedMessage> tryClaim(int source, long tag, Duration timeout) {
        throw new UnsupportedOperationException();
    }
}
