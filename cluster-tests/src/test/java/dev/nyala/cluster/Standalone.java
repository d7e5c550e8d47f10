package dev.nyala.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A Spark master and two workers of one core each, as processes on loopback. */
final class Standalone {
  private static final String VERSION = "4.0.5";
  private static final Path HOME =
      Submit.ROOT.resolve("submit-scripts/local-spark/target/" + VERSION);

  private final List<Process> daemons = new ArrayList<>();
  private String master = "";

  void start(Path work) throws IOException, InterruptedException {
    // Makes the scripts fetch Spark.
    Submit.spark(VERSION).with("--version").run("spark-submit.sh").succeeded();
    int port = Ports.free();
    master = "spark://127.0.0.1:" + port;
    Ports.await(port, daemon("127.0.0.1", "master.Master", "--port", "" + port));
    // Spark speculates only on another host.
    for (String host : List.of("127.0.0.2", "127.0.0.3")) {
      daemon(
          host,
          "worker.Worker",
          "--cores",
          "1",
          "--memory",
          "1g",
          "--work-dir",
          work.resolve(host).toString(),
          master);
    }
  }

  private Process daemon(String host, String name, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", "-Xmx256m"));
    command.addAll(List.of(Submit.QUICK_JVM.split(" ", -1)));
    command.addAll(
        List.of(
            "-Dspark.master.rest.enabled=false",
            "-cp",
            HOME + "/jars/*",
            "org.apache.spark.deploy." + name,
            "--host",
            host,
            "--webui-port",
            "0"));
    command.addAll(List.of(arguments));
    Process daemon =
        Submit.start(
            command,
            Map.of(
                "SPARK_HOME",
                HOME.toString(),
                "SPARK_SCALA_VERSION",
                "2.13",
                "SPARK_LOCAL_IP",
                host),
            Submit.newLog(name));
    daemons.add(daemon);
    return daemon;
  }

  Submit submit() {
    return Submit.spark(VERSION)
        .with("--master", master, "--executor-memory", "1g")
        .set("spark.executor.extraJavaOptions", Submit.QUICK_JVM)
        .set("spark.cores.max", 2)
        .set("spark.scheduler.minRegisteredResourcesRatio", 1);
  }

  void stop() {
    for (Process daemon : daemons) {
      List<ProcessHandle> executors = daemon.descendants().toList();
      daemon.destroyForcibly();
      executors.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
