package dev.landfall.input;

import dev.landfall.input.routing.SourceConventions;
import dev.landfall.row.Row;
import java.util.List;

/** A tool that writes change streams: the dialects of its records, and what it means by them. */
public interface ChangeProducer extends SourceConventions {
    /** New dialects for one task, in the order in which to try them. A record that none accepts is a plain one. */
    List<Dialect> dialects(Dialect.Tools tools);

    /** Whether a column holds what the producer sends in place of a large value that did not change. */
    boolean isUnavailable(Row row, int column);
}
