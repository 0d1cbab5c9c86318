package dev.landfall.registry.catalog;

import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.SchemaCompatibility.Incompatibility;

/** How a new version of a subject must relate to the one before it. */
public enum Compatibility {
    NONE,
    /** The new schema reads the old one's data. */
    BACKWARD,
    /** The old schema reads the new one's data. */
    FORWARD,
    FULL;

    private static final int REASONS_SHOWN = 5;

    /** Why {@code next} may not follow {@code previous}. */
    public Optional<String> problem(Schema previous, Schema next) {
        Optional<String> backward = this == BACKWARD || this == FULL ? whyUnreadable(next, previous) : Optional.empty();
        return backward.or(() -> this == FORWARD || this == FULL ? whyUnreadable(previous, next) : Optional.empty());
    }

    private static Optional<String> whyUnreadable(Schema reader, Schema writer) {
        List<Incompatibility> problems = SchemaCompatibility.checkReaderWriterCompatibility(reader, writer)
                .getResult()
                .getIncompatibilities();
        return problems.stream()
                .limit(REASONS_SHOWN)
                .map(Compatibility::describe)
                .reduce((a, b) -> a + "; " + b);
    }

    private static String describe(Incompatibility problem) {
        return problem.getType() == SchemaCompatibility.SchemaIncompatibilityType.READER_FIELD_MISSING_DEFAULT_VALUE
                ? "the field " + problem.getMessage() + " is in only one of them and has no default"
                : problem.getMessage() + " at " + problem.getLocation();
    }
}
