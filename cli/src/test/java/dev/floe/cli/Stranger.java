package dev.floe.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Listens at an address and port, greets as Floe does without knowing the secret, and counts what it is sent. */
public final class Stranger {
    private Stranger() {}

    public static void main(String[] arguments) throws IOException {
        try (ServerSocket listener =
                new ServerSocket(Integer.parseInt(arguments[1]), 8, InetAddress.ofLiteral(arguments[0]))) {
            System.out.println("listening");
            while (true) {
                try (Socket caller = listener.accept()) {
                    // The magic, a nonce of zeros, and an empty answer.
                    caller.getOutputStream().write(Arrays.copyOf("FLOETCP1".getBytes(StandardCharsets.US_ASCII), 28));
                    System.out.println("got " + caller.getInputStream().readAllBytes().length + " bytes");
                }
            }
        }
    }
}
