package dev.nyala.cluster;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** Helps tests to start servers on loopback. */
final class Ports {
  private static final Duration STARTUP_LIMIT = Duration.ofMinutes(3);

  private Ports() {}

  static int free() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Waits until the process listens on the port. */
  static void await(int port, Process server) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(STARTUP_LIMIT);
    while (true) {
      try {
        new Socket(InetAddress.getLoopbackAddress(), port).close();
        return;
      } catch (ConnectException e) {
        if (server.waitFor(200, TimeUnit.MILLISECONDS) || Instant.now().isAfter(deadline)) {
          throw new IOException(
              "The server did not start on port " + port + "; its log is under target/", e);
        }
      }
    }
  }
}
