package dev.floe.engine.event;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.text.ParseException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import jdk.jfr.Configuration;

/** The {@code .jfc} files that ship with the engine. */
public enum Profile {
    DEFAULT,
    TRACE;

    public Map<String, String> settings() throws IOException {
        String file = name().toLowerCase(Locale.ROOT) + ".jfc";
        try (Reader text = new InputStreamReader(
                Objects.requireNonNull(Profile.class.getResourceAsStream(file), file), StandardCharsets.UTF_8)) {
            return Configuration.create(text).getSettings();
        } catch (ParseException e) {
            throw new IOException("the profile " + file + " is damaged", e);
        }
    }
}
