package dev.floe.probes.crash.text;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/** Turns the bytes of a log into characters, going by the content and never by the file's name. */
public final class Decoding {
    private static final int BUFFER = 1 << 16;
    private static final int SAMPLE = 1024;
    private static final Map<String, String> NOT_LOGS = Map.of(
            "504b0304", "a zip archive; unpack it first",
            "fd377a585a00", "compressed with xz; pipe it through xzcat",
            "28b52ffd", "compressed with zstd; pipe it through zstdcat",
            "425a6839314159", "compressed with bzip2; pipe it through bzcat",
            "04224d18", "compressed with lz4; pipe it through lz4cat",
            "7f454c46", "a program or a core dump; give a core as an uncompressed file, and its program with --exe",
            "89504e47", "a picture; save the log as text",
            "ffd8ff", "a picture; save the log as text",
            "255044462d", "a PDF document; save the log as text");

    private Decoding() {}

    public static Reader open(InputStream bytes) throws IOException {
        InputStream in = new BufferedInputStream(bytes, BUFFER);
        byte[] head = peek(in);
        if (HexFormat.of().formatHex(head).startsWith("1f8b")) {
            in = new BufferedInputStream(new GZIPInputStream(in, BUFFER), BUFFER);
            head = peek(in);
        }
        String magic = HexFormat.of().formatHex(head);
        for (Map.Entry<String, String> kind : NOT_LOGS.entrySet()) {
            if (magic.startsWith(kind.getKey())) throw new IOException("it is " + kind.getValue());
        }
        return new InputStreamReader(in, charset(head, magic));
    }

    private static byte[] peek(InputStream in) throws IOException {
        in.mark(SAMPLE);
        byte[] head = in.readNBytes(SAMPLE);
        in.reset();
        return head;
    }

    private static Charset charset(byte[] head, String magic) {
        if (magic.startsWith("fffe0000")) return StandardCharsets.UTF_32LE;
        if (magic.startsWith("0000feff")) return StandardCharsets.UTF_32BE;
        if (magic.startsWith("fffe") || magic.startsWith("feff")) return StandardCharsets.UTF_16;
        int[] zeros = new int[2];
        for (int i = 0; i < head.length; i++) {
            if (head[i] == 0) zeros[i % 2]++;
        }
        if (zeros[1] - zeros[0] > head.length / 4) return StandardCharsets.UTF_16LE;
        if (zeros[0] - zeros[1] > head.length / 4) return StandardCharsets.UTF_16BE;
        return StandardCharsets.UTF_8;
    }
}
