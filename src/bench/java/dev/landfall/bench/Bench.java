package dev.landfall.bench;

import dev.landfall.testing.ApicurioRegistry;
import dev.landfall.testing.Downloads;
import dev.landfall.testing.KafkaBroker;
import dev.landfall.testing.S3Server;
import dev.landfall.testing.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs the benchmark and prints its tables. docs/performance.md gives the method and the options. */
public final class Bench {
    /** One row of the table: a worker that loads Landfall from {@code plugins}. */
    private record Turn(String name, Path plugins) {}

    private Bench() {}

    public static void main(String[] arguments) throws Exception {
        Sandbox.quietLogs();
        try {
            BenchOptions.GIVEN.check();
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
        Set<String> wanted = BenchOptions.GIVEN.cases();
        List<Case> cases =
                Case.ALL.stream().filter(test -> wanted.contains(test.name())).toList();
        try (ApicurioRegistry registry = new ApicurioRegistry()) {
            if (wanted.contains(BenchOptions.MICRO)) {
                micro(registry);
            }
            if (!cases.isEmpty()) {
                inWorkers(cases, registry);
            }
        }
    }

    private static void inWorkers(List<Case> cases, ApicurioRegistry registry) throws Exception {
        print(
                "%n| Case | CPU s per million | Of the peer's | Records/s | Peak RSS MiB | Files | MB | CPU of each pass |");
        print("|---|--:|--:|--:|--:|--:|--:|---|");
        try (KafkaBroker broker = KafkaBroker.start(List.of("-Xmx1g"));
                S3Server s3 = S3Server.forMeasuring()) {
            Set<Workload> produced = EnumSet.noneOf(Workload.class);
            Map<String, Path> builds = builds();
            double peer = Double.NaN;
            for (Case test : cases) {
                if (produced.add(test.workload())) {
                    test.workload().produce(broker, registry);
                }
                for (Turn turn : turns(test, builds)) {
                    WorkerRun.Result result =
                            new WorkerRun(test, turn.name(), turn.plugins(), broker, registry, s3).measure();
                    peer = test.sink() == Case.Sink.PEER ? result.cpuPerMillion() : peer;
                    printRow(turn.name(), result, peer);
                }
            }
        }
    }

    /** The unzipped archives, each under the suffix that its rows get. */
    private static Map<String, Path> builds() {
        return BenchOptions.GIVEN
                .baseline()
                .map(older -> Map.of("-baseline", Downloads.unzipped(older), "-current", Downloads.pluginPath()))
                .orElseGet(() -> Map.of("", Downloads.pluginPath()));
    }

    /** The builds take turns at going first, so that a machine that drifts favours neither. */
    private static List<Turn> turns(Case test, Map<String, Path> builds) {
        if (test.sink() != Case.Sink.LANDFALL) {
            return List.of(new Turn(test.name(), Downloads.pluginPath()));
        }
        int rounds = BenchOptions.GIVEN.rounds();
        List<String> order = new ArrayList<>(new TreeSet<>(builds.keySet()));
        List<Turn> turns = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            for (String build : order) {
                turns.add(new Turn(test.name() + build + (rounds == 1 ? "" : "-" + round), builds.get(build)));
            }
            Collections.reverse(order);
        }
        return turns;
    }

    private static void printRow(String name, WorkerRun.Result result, double peer) {
        print(
                "| %s | %.2f | %s | %,.0f | %d | %d | %d | %s |",
                name,
                result.cpuPerMillion(),
                Double.isNaN(peer) ? "" : String.format(Locale.ROOT, "%.2f", result.cpuPerMillion() / peer),
                result.recordsPerSecond(),
                result.peakBytes() >> 20,
                result.files(),
                result.bytes() / 1_000_000,
                result.eachPass().stream()
                        .map(cpu -> String.format(Locale.ROOT, "%.1f", cpu))
                        .collect(Collectors.joining(", ")));
    }

    private static void micro(ApicurioRegistry registry) throws RunnerException {
        OptionsBuilder options = new OptionsBuilder();
        options.include(Bench.class.getPackageName())
                .forks(1)
                .jvmArgsAppend(
                        "-Xmx1g",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                        "-Dbench.schema.id=" + registry.register("micro-value", Orders.SCHEMA.toString()),
                        "-Dbench.registry=" + registry.url(),
                        "-Dbench.registry.native=" + registry.nativeUrl())
                .warmupIterations(4)
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(5)
                .measurementTime(TimeValue.seconds(1))
                .shouldFailOnError(true)
                .output(Sandbox.TARGET.resolve("jmh.log").toString());
        print("| On one thread | Records/s | Error |%n|---|--:|--:|");
        for (RunResult result : new Runner(options.build()).run()) {
            print(
                    "| %s, %s | %,.0f | %,.0f |",
                    result.getPrimaryResult().getLabel(),
                    result.getParams().getParam("with"),
                    result.getPrimaryResult().getScore(),
                    result.getPrimaryResult().getScoreError());
        }
    }

    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
