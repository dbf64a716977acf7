package dev.floe.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobIdentityTest {
    @ParameterizedTest
    @CsvSource({
        "com.example.App a.b/c, classes, App",
        "my.module/com.example.App, '', App",
        "/my apps/solver-1.2.jar x.y, /my apps/solver-1.2.jar, solver-1.2",
        "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher my src/App.java B.java, engine.jar, App",
        "'', '', java"
    })
    void aJobIsNamedAfterItsProgram(String command, String classPath, String name) {
        assertThat(JobIdentity.nameOfCommand(command, classPath)).isEqualTo(name);
    }
}
