package dev.floe.engine.state;

import java.util.Arrays;

/** A stack of addresses that boxes nothing. */
final class AddressStack {
    private long[] addresses = new long[16];
    private int size;

    boolean isEmpty() {
        return size == 0;
    }

    int size() {
        return size;
    }

    void push(long address) {
        if (size == addresses.length) addresses = Arrays.copyOf(addresses, size * 2);
        addresses[size++] = address;
    }

    long pop() {
        return addresses[--size];
    }
}
