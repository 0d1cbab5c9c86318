package dev.landfall.input.mapping;

import dev.landfall.base.BadValueException;
import dev.landfall.input.document.AvroDocument;
import dev.landfall.row.SchemalessRow;
import dev.landfall.row.TypedRow;
import dev.landfall.table.Field;
import java.util.List;

/** Copies documents into rows. It reuses one row of each kind, so a row is valid until the next call. */
public final class RowCopier {
    private final TypedRow typed = new TypedRow();
    private final SchemalessRow schemaless = new SchemalessRow();
    private final CopyContext context = new CopyContext(typed.buffer());

    /** A row of these columns, all of them null. */
    public TypedRow emptyTyped(List<Field> columns) {
        return typed.begin(columns);
    }

    public SchemalessRow emptySchemaless() {
        return schemaless.begin();
    }

    /** @throws BadValueException with the field, if a value is malformed or its column cannot hold it */
    public TypedRow copy(AvroDocument document, RecordMapping mapping) {
        typed.begin(mapping.fields());
        context.valuesCut = 0;
        context.begin(document.bytes, document.from, document.to);
        ColumnMapping.Copier[] copiers = mapping.copiers();
        boolean[] kept = mapping.kept();
        int field = 0;
        try {
            for (int column = 0; field < copiers.length; field++) {
                copiers[field].copy(context);
                if (kept[field]) {
                    typed.endColumn(column++, context.rowPosition());
                } else {
                    context.flush().truncate(typed.startOf(column));
                }
            }
        } catch (BadValueException e) {
            throw e.inField(mapping.sourceNames().get(field));
        }
        context.flush();
        AvroDocument.requireEnd(context.in);
        typed.setValuesCut(context.valuesCut);
        return typed;
    }

    /** Like {@link #copy}, but slower, and a value that does not fit is null unless its column is a needed one. */
    public TypedRow copyWhatFits(AvroDocument document, RecordMapping mapping, List<String> needed) {
        typed.begin(mapping.fields());
        context.valuesCut = 0;
        for (int field = 0, column = 0; field < mapping.copiers().length; field++) {
            if (!mapping.kept()[field]) {
                continue;
            }
            context.begin(document.bytes, document.start(field), document.start(field + 1));
            try {
                mapping.copiers()[field].copy(context);
                context.flush();
            } catch (BadValueException e) {
                if (needed.contains(typed.field(column).name())) {
                    throw e.inField(mapping.sourceNames().get(field));
                }
                typed.buffer().truncate(typed.startOf(column));
            }
            typed.endColumn(column++, typed.buffer().size());
        }
        typed.setValuesCut(context.valuesCut);
        return typed;
    }
}
