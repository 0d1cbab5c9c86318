package dev.landfall.commit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.destination.landing.CaseClashes;
import dev.landfall.destination.landing.LandingLayout;
import dev.landfall.destination.landing.LandingOptions;
import dev.landfall.destination.landing.LoaderWarnings;
import dev.landfall.destination.landing.PublishPlan;
import dev.landfall.destination.landing.TableVersions;
import dev.landfall.spool.Batch;
import dev.landfall.stage.FileGroups;
import dev.landfall.stage.Mark;
import dev.landfall.stage.StagedBatch;
import dev.landfall.stage.Stager;
import dev.landfall.stage.WrittenFile;
import dev.landfall.store.Retrier;
import dev.landfall.store.RetryingStore;
import dev.landfall.store.StoreException;
import dev.landfall.table.Field;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lands one task's batches of one table: stage, commit, publish. Batches must come one at a time, in order, and none
 * after one that failed.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A batch commits only against a ledger whose epoch, marks and inferred columns are those it was staged from.
 *   <li>A write with an unknown outcome counts as neither done nor undone: the ledger is read again.
 *   <li>What was staged is never deleted here, since an earlier write may still commit it.
 *   <li>{@link #land} returns only when all that the ledger holds is published, since the batch's repeats may be there.
 * </ul>
 */
public final class Committer {
    private static final Logger LOG = LoggerFactory.getLogger(Committer.class);

    private final RetryingStore target;
    private final LandingOptions options;
    private final TableName table;
    private final Set<String> seenPublished = new HashSet<>();
    private final CaseClashes caseClashes;
    private final LoaderWarnings mergedSources;
    private int lostRaces;

    public Committer(RetryingStore target, LandingOptions options, TableName table) {
        this.target = target;
        this.options = options;
        this.table = table;
        this.caseClashes = new CaseClashes(table);
        this.mergedSources = new LoaderWarnings(table);
    }

    /** Blocks until every record of the batch is in a published file. */
    public CommitResult land(Batch batch) {
        lostRaces = 0;
        Retrier.Tries tries = target.retrier().tries();
        Ledger ledger = readLedger();
        while (true) {
            Ledger basis = ledger;
            StagedBatch staged;
            try {
                claim(basis.copy(), batch);
                staged = new Stager(target, options, batch, basis).stage();
            } catch (StoreException e) {
                tries.failed(e);
                ledger = readLedger();
                continue;
            }
            if (staged.marks().isEmpty()) {
                return publish(ledger, staged);
            }
            do {
                Ledger next = withBatch(ledger, batch, staged);
                if (next.tryWrite(tries)) {
                    return publish(next, staged);
                }
                ledger = readLedger();
                if (ledger.pending().stream().anyMatch(entry -> entry.path().equals(staged.path()))) {
                    return publish(ledger, staged);
                }
                lostRaces++;
            } while (agree(basis, ledger, batch, staged));
        }
    }

    private Ledger readLedger() {
        return Ledger.read(target, table.folder());
    }

    private void claim(Ledger ledger, Batch batch) {
        batch.slots().forEach(slot -> ledger.claim(table, slot.shape().origin()));
    }

    private boolean agree(Ledger basis, Ledger now, Batch batch, StagedBatch staged) {
        String connector = options.connector();
        return basis.epoch() == now.epoch()
                && batch.sources().stream()
                        .allMatch(source -> Objects.equals(basis.mark(connector, source), now.mark(connector, source)))
                && (staged.inferred() == null || basis.inferred().equals(now.inferred()));
    }

    private Ledger withBatch(Ledger ledger, Batch batch, StagedBatch staged) {
        Ledger next = ledger.copy();
        claim(next, batch);
        mergedSources.check(batch, staged.files(), next);
        next.removePending(seenPublished);
        if (staged.inferred() != null) {
            next.putInferred(staged.inferred());
        }
        Map<KafkaPartition, Mark> marks = new LinkedHashMap<>(staged.marks());
        TableVersions versions = next.versions();
        String extras = Stream.concat(
                        options.kafkaColumns().stream().map(Field::name),
                        options.folderColumns().stream().sorted().map(name -> "-" + name))
                .collect(Collectors.joining(","));
        List<PendingBatch.File> named = new ArrayList<>();
        for (WrittenFile file : staged.files()) {
            List<KafkaPartition> sources =
                    file.ranges.keySet().stream().map(batch.sources()::get).toList();
            int seen = sources.stream()
                    .mapToInt(
                            source -> Objects.requireNonNull(marks.get(source)).tableVersion())
                    .max()
                    .orElse(0);
            int version = versions.assign(
                    file.group.structure(),
                    extras,
                    file.period(seen, next.sources().size() > 1));
            sources.forEach(source -> marks.computeIfPresent(source, (unused, mark) -> mark.withTableVersion(version)));
            named.add(name(file.group, version, next));
        }
        marks.forEach((source, mark) -> next.putMark(options.connector(), source, mark));
        if (!named.isEmpty()) {
            next.addPending(new PendingBatch(staged.path(), named));
        }
        return next;
    }

    private PendingBatch.File name(FileGroups.Group group, int version, Ledger ledger) {
        LandingLayout layout = options.layout();
        String folder = PublishPlan.tableFolder(table, group.changes());
        ObjectNode series = ledger.names().withObjectProperty(layout.series(group.changes()));
        if (series.isEmpty()) {
            series.put("last", highestNumberIn(folder, group.changes()));
        }
        String previous = series.path("file").textValue();
        String name =
                layout.nextName(series, folder, group.changes(), target.clock().nowMillis());
        series.put("file", group.partition() + name + options.format().suffix());
        return new PendingBatch.File(name, version, previous);
    }

    /** A folder may hold files from before its ledger, such as Qlik's. */
    private long highestNumberIn(String folder, boolean changes) {
        AtomicLong highest = new AtomicLong();
        target.retrier()
                .run(() -> target.store().list(folder + "/", entry -> {
                    String fileName = entry.key().substring(entry.key().lastIndexOf('/') + 1);
                    highest.accumulateAndGet(options.layout().numberOf(fileName, changes), Math::max);
                }));
        return highest.get();
    }

    private CommitResult publish(Ledger ledger, StagedBatch staged) {
        List<PendingBatch> pending = ledger.pending();
        seenPublished.retainAll(pending.stream().map(PendingBatch::path).collect(Collectors.toSet()));
        if (options.layout() == LandingLayout.PARTITIONED) {
            pending.sort(Comparator.comparing(entry -> !entry.path().equals(staged.path())));
        }
        Publisher publisher = new Publisher(target);
        for (PendingBatch entry : pending) {
            if (entry.path().equals(staged.path())) {
                publisher.publish(entry);
                logPublished(entry, staged);
                staged.files().stream().map(file -> file.columns).distinct().forEach(caseClashes::check);
            } else if (!seenPublished.contains(entry.path())) {
                publisher.awaitOrPublish(entry);
            }
            seenPublished.add(entry.path());
        }
        if (staged.records().repeats() > 0) {
            LOG.warn(
                    "Dropped {} records of table {} that had landed before. This is normal after a restart or a"
                            + " rebalance. To land records again on purpose, stop the connector and use Connect's"
                            + " offsets API (DELETE or PATCH /connectors/{}/offsets).",
                    staged.records().repeats(),
                    table.folder(),
                    options.connector());
        }
        return new CommitResult(
                staged.records(),
                staged.files().size(),
                storedBytes(staged),
                staged.files().stream().mapToLong(file -> file.spooledBytes).sum(),
                lostRaces);
    }

    private void logPublished(PendingBatch entry, StagedBatch staged) {
        LOG.info(
                "Published {} records of table {} in {} file(s) from {}, {} bytes",
                staged.records().landed(),
                table.folder(),
                entry.files().size(),
                entry.files().get(0).name(),
                storedBytes(staged));
    }

    private static long storedBytes(StagedBatch staged) {
        return staged.files().stream().mapToLong(file -> file.stored.bytes()).sum();
    }
}
