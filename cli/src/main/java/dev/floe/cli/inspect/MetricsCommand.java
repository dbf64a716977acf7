package dev.floe.cli.inspect;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.floe.cli.kit.FloeCommand;
import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.InetSockets;
import dev.floe.probes.process.Detail;
import dev.floe.probes.process.StateSource;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code floe metrics}. */
@Command(
        name = "metrics",
        description =
                "Print the counters, pools and queue depths of all processes as OpenMetrics text, or serve them to Prometheus.")
public final class MetricsCommand extends FloeCommand {
    private static final int MAX_PORT = 65_535;

    @Mixin
    TargetOptions targets = new TargetOptions();

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "Serve them at /metrics until the command is ended. 0 takes a free port.")
    @Nullable
    Integer port;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The address to serve on. By default, 127.0.0.1. Whoever reaches it can read the metrics.")
    @Nullable
    InetAddress bind;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (port == null && bind != null) throw new FloeException("--bind says where to serve. Add --port.");
        try (StateSource source = targets.source()) {
            String text = read(source);
            if (port != null) serve(source, port);
            else out().print(text);
        }
        out().flush();
        return FINE;
    }

    private static String read(StateSource source) {
        return OpenMetrics.of(source.read(Detail.ACTIVITY, "").processes());
    }

    private void serve(StateSource source, int wanted) throws InterruptedException {
        HttpServer server = listen(wanted);
        // The server has one thread, so readings never overlap.
        server.createContext("/metrics", exchange -> answer(exchange, source));
        server.start();
        try {
            say("serving http://" + InetSockets.text(server.getAddress()) + "/metrics");
            new CountDownLatch(1).await();
        } finally {
            server.stop(0);
        }
    }

    private HttpServer listen(int wanted) {
        if (wanted < 0 || wanted > MAX_PORT)
            throw new FloeException("--port is 0 to " + MAX_PORT + ", not " + wanted + ".");
        InetSocketAddress address =
                new InetSocketAddress(bind != null ? bind : InetAddress.getLoopbackAddress(), wanted);
        try {
            return HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new FloeException(
                    "cannot serve on " + InetSockets.text(address) + ": " + e.getMessage()
                            + ". Choose an address of this host and a free port.",
                    e);
        }
    }

    private static void answer(HttpExchange exchange, StateSource source) throws IOException {
        try (exchange) {
            try {
                send(exchange, HttpURLConnection.HTTP_OK, OpenMetrics.CONTENT_TYPE, read(source));
            } catch (FloeException e) {
                send(
                        exchange,
                        HttpURLConnection.HTTP_INTERNAL_ERROR,
                        "text/plain; charset=utf-8",
                        e.getMessage() + "\n");
            }
        }
    }

    private static void send(HttpExchange exchange, int status, String type, String text) throws IOException {
        byte[] body = text.getBytes(StandardCharsets.UTF_8);
        boolean hasBody = !exchange.getRequestMethod().equals("HEAD");
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(status, hasBody ? body.length : -1);
        if (hasBody) exchange.getResponseBody().write(body);
    }
}
