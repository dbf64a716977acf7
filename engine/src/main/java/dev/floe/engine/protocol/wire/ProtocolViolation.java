package dev.floe.engine.protocol.wire;

/** A peer sent a frame that no correct engine sends. A frame handler throws it, and the peer counts as failed. */
public final class ProtocolViolation extends RuntimeException {
    /** The text completes the words "it sent". */
    public ProtocolViolation(String what) {
        super(what, null, false, false);
    }
}
