package dev.floe.probes.process;

import dev.floe.probes.model.Capture;
import dev.floe.probes.model.Gap;
import dev.floe.probes.model.Reading;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.zip.GZIPInputStream;

/** {@link CaptureJson} as one line of text, which is how it travels from another host through a remote shell. */
public final class CaptureLine {
    private static final String MARK = "floe-capture:";
    private static final String PREFIX = MARK + "2:";

    private CaptureLine() {}

    public static String encode(Capture capture) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CaptureJson.write(capture, bytes);
        return PREFIX + Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    /** Tells a capture from whatever else a login prints. */
    static boolean isIn(String line) {
        return line.contains(MARK);
    }

    static Capture decode(String line, String host) throws IOException {
        int start = line.indexOf(PREFIX);
        if (start < 0) throw new IOException("it has another release of Floe; name this one with --remote-floe");
        Capture sent = unpack(line.substring(start + PREFIX.length()).strip());
        return new Capture(
                sent.readings().stream()
                        .map(its -> new Reading(its.image(), its.phase(), its.readAt(), its.path(), host))
                        .toList(),
                sent.gaps().stream()
                        .map(gap -> new Gap(host, gap.file(), gap.problem()))
                        .toList());
    }

    private static Capture unpack(String text) throws IOException {
        try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            return CaptureJson.toCapture(CaptureJson.parse(in));
        } catch (IllegalArgumentException e) {
            throw new IOException("it is not base 64", e);
        }
    }
}
