package dev.floe.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A page of the reference that is generated from the code. */
public final class GeneratedPage {
    private GeneratedPage() {}

    /** Fails if the page is stale, unless {@code FLOE_UPDATE_DOCS=1} asks for it to be written. */
    public static void assertCurrent(String name, String generated) throws IOException {
        Path page = Path.of("../docs/reference", name);
        if ("1".equals(System.getenv("FLOE_UPDATE_DOCS"))) Files.writeString(page, generated);
        assertThat(Files.readString(page))
                .as("%s is stale: run this test with FLOE_UPDATE_DOCS=1", page)
                .isEqualTo(generated);
    }
}
