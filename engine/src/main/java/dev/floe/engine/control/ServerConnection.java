package dev.floe.engine.control;

import dev.floe.engine.api.FloeException;
import dev.floe.engine.os.Deadline;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import jdk.net.ExtendedSocketOptions;

/** The server's side of one connection. */
final class ServerConnection {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private ServerConnection() {}

    static void serve(SocketChannel client, UserPrincipal owner, ControlSocket.Handler handler) {
        try (client;
                Connection connection = new Connection(client)) {
            UserPrincipal peer =
                    client.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
            List<String> reply = peer.equals(owner)
                    ? answer(connection, handler)
                    : error("The process belongs to " + owner.getName() + ", and takes no orders from " + peer.getName()
                            + ". Run the command as " + owner.getName() + ".");
            connection.send(reply, Deadline.after(PATIENCE));
        } catch (IOException | OutOfMemoryError _) {
            // The client left or fell silent, or there is no room to answer it. Neither is a fault of this process.
        }
    }

    private static List<String> answer(Connection connection, ControlSocket.Handler handler) throws IOException {
        Deadline deadline = Deadline.after(PATIENCE);
        connection.send(List.of(Connection.READY), deadline);
        try {
            return carryOut(connection.receive(Connection.MAX_REQUEST_LENGTH, deadline), handler);
        } catch (ProtocolException e) {
            return error("Bad request: " + e.getMessage() + ".");
        }
    }

    private static List<String> carryOut(List<String> request, ControlSocket.Handler handler) {
        String verb = request.getFirst();
        try {
            List<String> reply = new ArrayList<>(List.of(Connection.OK));
            reply.addAll(handler.handle(verb, request.subList(1, request.size())));
            return reply;
        } catch (FloeException e) {
            return error(String.valueOf(e.getMessage()));
        } catch (RuntimeException | Error e) {
            // Left uncaught, this would count as a fault of the process that the tool only meant to look at.
            return error("'" + verb + "' failed in the process: " + e);
        }
    }

    private static List<String> error(String message) {
        return List.of(Connection.ERROR, message);
    }
}
