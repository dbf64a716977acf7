package dev.floe.cli.info;

import dev.floe.engine.api.FloeException;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** What {@code -u} names, by {@code ucx_info}'s letters. */
enum Feature {
    TAG('t'),
    ACTIVE_MESSAGE('m'),
    STREAM('s'),
    REMOTE_MEMORY('r'),
    ATOMIC('a'),
    // Every worker can sleep and survives a peer's failure, so these two change nothing.
    WAKEUP('w'),
    ERROR_HANDLING('e');

    static final String LETTERS =
            "t (tags), m (active messages), s (streams), r (remote memory), a (atomics), w (wakeup), e (error handling)";

    private final char letter;

    Feature(char letter) {
        this.letter = letter;
    }

    static Set<Feature> parse(String letters) {
        Set<Feature> features = EnumSet.noneOf(Feature.class);
        letters.chars()
                .forEach(letter -> features.add(Stream.of(values())
                        .filter(feature -> feature.letter == letter)
                        .findFirst()
                        .orElseThrow(() -> new FloeException(
                                "-u has no feature '" + (char) letter + "'. It takes " + LETTERS + "."))));
        if (EnumSet.of(WAKEUP, ERROR_HANDLING).containsAll(features)) {
            throw new FloeException("-u needs at least one of t, m, s, r and a; w and e only modify them");
        }
        return features;
    }

    /** Whether a service of the protocol table belongs to this feature. */
    boolean includes(String service) {
        return this == REMOTE_MEMORY
                ? service.equals("put") || service.equals("get")
                : service.replaceAll("[-_]", " ").equals(label());
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
