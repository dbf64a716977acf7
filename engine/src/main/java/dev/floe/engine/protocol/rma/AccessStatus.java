package dev.floe.engine.protocol.rma;

import dev.floe.engine.protocol.wire.ProtocolViolation;

/** Whether a region allows an access. The order is part of the wire format. */
enum AccessStatus {
    ALLOWED(""),
    REVOKED("it is not registered there: it was closed, its memory was freed, or the key is another peer's"),
    OUT_OF_RANGE("the range is not inside it"),
    READ_ONLY("it is read-only"),
    UNALIGNED("an atomic needs an address that is a multiple of its size, in native memory or an array of that type"),
    CONFINED("its arena is confined to a thread that does not drive its owner's worker"),
    FABRIC_FAILED("its owner's fabric could not make the atomic. Is 'ulimit -l' too low there?");

    private static final AccessStatus[] ALL = values();

    final String reason;

    AccessStatus(String reason) {
        this.reason = reason;
    }

    @SuppressWarnings("EnumOrdinal")
    int code() {
        return ordinal();
    }

    static AccessStatus of(int code) {
        if (code >= ALL.length) throw new ProtocolViolation("an unknown answer to a remote access");
        return ALL[code];
    }

    static AccessStatus judge(long regionLength, boolean writable, long offset, long length, boolean write) {
        if (offset < 0 || length > regionLength - offset) return OUT_OF_RANGE;
        return write && !writable ? READ_ONLY : ALLOWED;
    }
}
