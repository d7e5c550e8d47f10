package dev.nyala.cluster;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.conf.Configuration;

/**
 * One S3Proxy for all of a JVM's tests, behind a relay that checks the access key, records requests
 * and can misbehave.
 */
final class S3 {
  static final String ACCESS_KEY = "TESTACCESSKEY";
  static final String SECRET_KEY = "test-secret-that-must-not-leak";

  /** Below this directory the server acts as if it did not know conditional writes. */
  static final String CARELESS = "careless";

  private static final String BUCKET = "bucket";
  private static final Set<String> HOP_HEADERS =
      Set.of(
          "connection", "content-length", "expect", "host", "transfer-encoding", "authorization");
  private static final S3 SERVER = start();

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean loseNextCommitReply = new AtomicBoolean();
  private final int backendPort;
  private final HttpServer relay;

  private S3(int backendPort) throws IOException {
    this.backendPort = backendPort;
    System.setProperty("sun.net.httpserver.nodelay", "true");
    this.relay = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  }

  private static S3 start() {
    try {
      int port = Ports.free();
      Path home = Files.createTempDirectory(Path.of("target"), "s3").toAbsolutePath();
      Files.createDirectories(home.resolve("data").resolve(BUCKET));
      Path properties =
          Files.write(
              home.resolve("properties"),
              List.of(
                  "s3proxy.endpoint=http://127.0.0.1:" + port,
                  "s3proxy.authorization=none",
                  "s3proxy.ignore-unknown-headers=true",
                  "jclouds.provider=filesystem",
                  "jclouds.filesystem.basedir=" + home.resolve("data")));
      Process server =
          new ProcessBuilder(
                  System.getProperty("java.home") + "/bin/java",
                  "-Xmx512m",
                  "-XX:TieredStopAtLevel=1",
                  "-jar",
                  "target/dependency/s3proxy.jar",
                  "--properties",
                  properties.toString())
              .redirectErrorStream(true)
              .redirectOutput(home.resolve("log").toFile())
              .start();
      Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
      Ports.await(port, server);
      S3 s3 = new S3(port);
      s3.relay.createContext("/", s3::relay);
      s3.relay.setExecutor(Executors.newCachedThreadPool());
      s3.relay.start();
      return s3;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static String newDirectory() {
    return "s3a://%s/%s".formatted(BUCKET, UUID.randomUUID());
  }

  /** The endpoint and the credential provider are fixed, so that S3A asks no other address. */
  static Map<String, String> settings() {
    return Map.of(
        "fs.s3a.endpoint",
        "http://127.0.0.1:" + SERVER.relay.getAddress().getPort(),
        "fs.s3a.endpoint.region",
        "us-east-1",
        "fs.s3a.retry.limit",
        "1",
        "fs.s3a.attempts.maximum",
        "2",
        "fs.s3a.path.style.access",
        "true",
        "fs.s3a.aws.credentials.provider",
        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key",
        ACCESS_KEY,
        "fs.s3a.secret.key",
        SECRET_KEY);
  }

  static Configuration configuration() {
    Configuration configuration = new Configuration();
    settings().forEach(configuration::set);
    return configuration;
  }

  /** The requests that an action causes, each as GET, HEAD, PUT, LIST, COPY and so on. */
  static List<String> requestsOf(Runnable action) {
    SERVER.requests.clear();
    action.run();
    return List.copyOf(SERVER.requests);
  }

  /** The next commit file is stored, but its writer is told of a server error. */
  static void loseNextCommitReply() {
    SERVER.loseNextCommitReply.set(true);
  }

  private void relay(HttpExchange exchange) throws IOException {
    try (exchange) {
      byte[] body = exchange.getRequestBody().readAllBytes();
      requests.add(kind(exchange));
      if (!String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"))
          .contains("=" + ACCESS_KEY + "/")) {
        exchange.sendResponseHeaders(403, -1);
        return;
      }
      HttpResponse<byte[]> reply =
          client.send(forwarded(exchange, body), HttpResponse.BodyHandlers.ofByteArray());
      boolean commit =
          kind(exchange).equals("PUT")
              && exchange.getRequestURI().getPath().endsWith(".commit.avro");
      if (commit && loseNextCommitReply.getAndSet(false)) {
        exchange.sendResponseHeaders(503, -1);
        return;
      }
      reply.headers().map().forEach(exchange.getResponseHeaders()::put);
      exchange.getResponseHeaders().remove("Transfer-Encoding");
      exchange.sendResponseHeaders(
          reply.statusCode(), reply.body().length == 0 ? -1 : reply.body().length);
      exchange.getResponseBody().write(reply.body());
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }

  private static String kind(HttpExchange exchange) {
    if (exchange.getRequestHeaders().containsKey("x-amz-copy-source")) {
      return "COPY";
    }
    return exchange.getRequestURI().toString().contains("list-type")
        ? "LIST"
        : exchange.getRequestMethod();
  }

  private HttpRequest forwarded(HttpExchange exchange, byte[] body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(
                URI.create("http://127.0.0.1:" + backendPort + exchange.getRequestURI()))
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
    boolean careless = exchange.getRequestURI().getPath().contains("/" + CARELESS + "/");
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> {
              if (!HOP_HEADERS.contains(name.toLowerCase(Locale.ROOT))
                  && !(careless && name.equalsIgnoreCase("If-None-Match"))) {
                values.forEach(value -> request.header(name, value));
              }
            });
    return request.build();
  }
}
