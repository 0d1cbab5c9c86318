package dev.landfall.destination.landing;

import dev.landfall.destination.landing.columns.LandingRowLayout;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.base.Warnings;
import dev.landfall.commit.Destination;
import dev.landfall.commit.Ledger;
import dev.landfall.commit.PendingBatch;
import dev.landfall.json.JsonTrees;
import dev.landfall.row.RowShape;
import dev.landfall.stage.FileGroup;
import dev.landfall.stage.FilePlan;
import dev.landfall.stage.RowStatistics;
import dev.landfall.stage.StagedBatch;
import dev.landfall.stage.WrittenFile;
import dev.landfall.stage.schema.SchemaHistory;
import dev.landfall.store.RetryingStore;
import dev.landfall.table.Field;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.Partition;
import dev.landfall.table.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lands files under rising names, each with its .dfm. */
public final class LandingDestination implements Destination {
    static final String NAMES = "names";

    private final RetryingStore target;
    private final LandingOptions options;
    private final Warnings warnings = new Warnings();
    private final MergedSources mergedSources;

    public LandingDestination(RetryingStore target, LandingOptions options) {
        this.target = target;
        this.options = options;
        this.mergedSources = new MergedSources(warnings, options.shardFields());
    }

    @Override
    public SchemaHistory history(Ledger ledger) {
        ledger.ownPart(NAMES, JsonNodeType.OBJECT).forEach(counter -> JsonTrees.number(counter, "last"));
        ledger.pending().forEach(batch -> batch.files().forEach(PublishPlan.ReservedName::fromJson));
        return new TableVersions(ledger).history();
    }

    @Override
    public FilePlan plan(TableName table) {
        return new FilePlan() {
            @Override
            public String folder(RowShape.Role role, Partition partition) {
                return FileSeries.of(role).folder(table) + "/" + partition.hiveFolders(options.columns().folderOnlyColumns());
            }

            @Override
            public RowLayout layout(FileGroup group) {
                return new LandingRowLayout(group, options.columns());
            }
        };
    }

    @Override
    public PlanDraft describe(StagedBatch batch) {
        new CaseClashes(warnings).check(batch);
        return PublishPlan.draft(batch, options, target.store().location());
    }

    @Override
    public Reservation reserve(StagedBatch batch, Ledger next) {
        boolean merged = mergedSources.note(batch, next);
        new LayoutChanges(warnings, options).note(batch, next);
        TableVersions versions = new TableVersions(next);
        String extras = Stream.concat(
                        options.columns().kafkaColumns().stream().map(Field::name),
                        options.columns().folderOnlyColumns().stream().sorted().map(name -> "-" + name))
                .collect(Collectors.joining(","));
        Map<KafkaPartition, Integer> lastVersions = new HashMap<>();
        batch.marks().forEach((partition, mark) -> lastVersions.put(partition, mark.tableVersion()));
        ArrayNode files = JsonTrees.MAPPER.createArrayNode();
        for (WrittenFile file : batch.files()) {
            List<KafkaPartition> partitions = file.rows().offsets().ranges().stream()
                    .map(RowStatistics.OffsetRange::kafkaPartition)
                    .toList();
            int seen = partitions.stream()
                    .mapToInt(partition -> lastVersions.getOrDefault(partition, 0))
                    .max()
                    .orElse(0);
            int version =
                    versions.assign(file.group().schema(), extras, TableVersions.RowPeriod.of(file, seen, merged));
            partitions.forEach(partition -> lastVersions.put(partition, version));
            reserveName(batch.table(), file.group(), version, next).writeTo(files.addObject());
        }
        versions.abridge();
        return new Reservation(files, lastVersions);
    }

    private PublishPlan.ReservedName reserveName(TableName table, FileGroup group, int version, Ledger next) {
        FileSeries series = FileSeries.of(group.role());
        String folder = series.folder(table);
        ObjectNode counter = next.ownPart(NAMES, JsonNodeType.OBJECT)
                .withObjectProperty(options.layout().ledgerKey(series));
        if (counter.isEmpty()) {
            counter.put("last", highestNumberIn(folder, series));
        }
        String previous = counter.path("file").textValue();
        String name = options.layout()
                .nextName(counter, folder, series, target.clock().nowMillis());
        counter.put(
                "file",
                group.partition().hiveFolders(options.columns().folderOnlyColumns())
                        + name
                        + options.format().suffix());
        return new PublishPlan.ReservedName(name, version, previous);
    }

    /** A folder may hold files from before its ledger, such as Qlik's. */
    private long highestNumberIn(String folder, FileSeries series) {
        AtomicLong highest = new AtomicLong();
        target.list(folder + "/", entry -> {
            String fileName = entry.key().substring(entry.key().lastIndexOf('/') + 1);
            highest.accumulateAndGet(options.layout().numberOf(fileName, series), Math::max);
        });
        return highest.get();
    }

    @Override
    public Publication publication(PendingBatch batch, ObjectNode head) {
        return new PublishPlan(target, batch, head);
    }

    @Override
    public boolean publishesInCommitOrder() {
        return options.layout().isOrdered();
    }
}
