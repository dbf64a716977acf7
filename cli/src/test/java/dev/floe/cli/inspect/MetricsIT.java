package dev.floe.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.floe.cli.Cli;
import dev.floe.testing.Child;
import dev.floe.testing.Needs;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsIT {
    /** The Prometheus project's own parser, which refuses whatever breaks the format. */
    private static final String SCRAPE = """
            import sys, urllib.request
            from prometheus_client.openmetrics.parser import text_string_to_metric_families as parse
            answer = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(sys.argv[1])
            print(answer.headers["Content-Type"])
            for family in parse(answer.read().decode()):
                for sample in family.samples:
                    print(sample.labels["name"], sample.name, sample.labels.get("queue", "-"), sample.value)
            """;

    @TempDir
    Path folder;

    @Test
    void prometheusCanScrapeAService() {
        String python = "/usr/bin/python3";
        Needs.that(
                Child.run(Map.of(), List.of("sh", "-c", python + " -c 'import prometheus_client'"))
                                .status()
                        == 0,
                "python3-prometheus-client");
        String name = "a \"quoted\\\" name";
        try (Child metrics = Cli.start(Map.of("FLOE_DIR", folder.toString()), "metrics", "--port", "0");
                Scene server = Scene.start(folder, AsyncScenes.class, "plain-server", 1);
                Child _ = Cli.start(
                        Map.of("FLOE_DIR", folder.toString()),
                        "run",
                        "-n",
                        "1",
                        "--name",
                        name,
                        "-cp",
                        System.getProperty("java.class.path"),
                        AsyncScenes.class.getName(),
                        "flooding-client")) {
            server.await("metrics", "queue=\"unexpected\"} 5500");
            metrics.awaitOutput("/metrics\n");
            String address = metrics.err().strip().replaceFirst(".* ", "");
            Child.Result scraped = Child.run(Map.of(), List.of(python, "-c", SCRAPE, address));
            assertThat(scraped.out().lines())
                    .as(scraped.err())
                    .contains(
                            OpenMetrics.CONTENT_TYPE,
                            "plain-server floe_queue_depth unexpected 5500",
                            "plain-server floe_received_messages_total - 5500",
                            "plain-server floe_endpoints - 1",
                            name + " floe_running - 1")
                    .anyMatch(line -> line.startsWith("plain-server floe_pool_in_use"));

            Child.Result taken = server.floe("metrics", "--port", address.replaceAll(".*:|/metrics", ""));
            assertThat(taken.status()).isEqualTo(2);
            assertThat(taken.err()).hasLineCount(1).contains("a free port");
        }
    }

    @Test
    void withNoProcessItIsStillADocument() {
        assertThat(Cli.call("metrics", "--state-dir", folder.toString())).isEqualTo(new Child.Result(0, "# EOF\n", ""));
    }
}
