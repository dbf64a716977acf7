package dev.floe.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class JitFlagsTest {
    // The JVM says nothing about a method that does not exist.
    @Test
    void theyNameRealMethods() throws ClassNotFoundException {
        for (String method : JitFlags.METHODS) {
            String[] parts = method.split("::");
            assertThat(Class.forName(parts[0]).getDeclaredMethods())
                    .as(method)
                    .extracting(Method::getName)
                    .contains(parts[1]);
        }
    }

    @Test
    void theManualListsThem() {
        assertThat(Path.of("../docs/performance.md")).content().contains(String.join("\n", JitFlags.ALL));
    }
}
