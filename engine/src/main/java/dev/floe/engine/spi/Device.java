package dev.floe.engine.spi;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Something that a transport sends through, such as a network interface. It is immutable. Whatever else there is to say
 * of a device is an attribute, so the record keeps these three components.
 *
 * @param name such as {@code eth0}
 * @param type a word for people: the built-in transports use {@code loopback}, {@code intra-node} and {@code network}
 * @param attributes its limits and addresses as text for people, in the order to show them
 */
public record Device(String name, String type, Map<String, String> attributes) {
    /** Copies the attributes, and keeps their order. */
    public Device {
        attributes = Collections.unmodifiableMap(new LinkedHashMap<>(attributes));
    }
}
