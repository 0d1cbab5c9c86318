package dev.landfall.cli;

import static dev.landfall.base.Plurals.count;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.cli.verify.LandingCheck;
import dev.landfall.cli.verify.TableReport;
import dev.landfall.json.JsonTrees;
import dev.landfall.store.ObjectStore;
import dev.landfall.store.Stores;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description = {
            "Checks a landing against its .dfm files.",
            "Each data file's presence, size, SHA-256, row count and columns; data files with no .dfm; gaps between"
                    + " files; offsets that landed twice; and tables that mix layouts. The oldest files being gone is no fault."
        })
final class VerifyCommand extends Subcommand {

    @Parameters(paramLabel = "TARGET", description = "The sink's target.url, or one table's folder in it.")
    private String target = "";

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Override
    public void run() {
        List<TableReport> tables;
        try (ObjectStore store = open();
                ProgressBar progress = progress("file")) {
            tables = new LandingCheck(store)
                    .run(progress::showOfTotal)
                    .orElseThrow(() ->
                            new CommandException(store.location() + " holds no landing. Give the sink's target.url."));
        }
        long faults = tables.stream().mapToLong(table -> table.faults().size()).sum();
        if (json) {
            ObjectNode report = JsonTrees.object().put("ok", faults == 0);
            out().println(report.putPOJO("tables", tables).toPrettyString());
        } else {
            tables.forEach(this::print);
        }
        if (faults > 0) {
            throw new CommandException("found " + count(faults, "fault"));
        }
        if (tables.isEmpty()) {
            err().println("No published files are left to check.");
        }
    }

    private ObjectStore open() {
        try {
            return Stores.open(storeUrl(target), settings());
        } catch (IllegalArgumentException e) {
            throw wrongUsage("TARGET: " + e.getMessage());
        }
    }

    private void print(TableReport table) {
        out().println(table.table() + ": " + count(table.files(), "file") + ", " + count(table.rows(), "row") + ", "
                + count(table.bytes(), "byte") + ": "
                + (table.faults().isEmpty() ? "ok" : count(table.faults().size(), "fault")));
        table.faults().forEach(fault -> out().println("  " + fault.file() + ": " + fault.problem()));
    }
}
