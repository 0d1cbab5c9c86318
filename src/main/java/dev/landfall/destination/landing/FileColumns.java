package dev.landfall.destination.landing;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.value.EncodedValues;
import dev.landfall.stage.FileGroups;
import dev.landfall.table.ColumnKind;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import java.util.ArrayList;
import java.util.List;

/** The columns of one group's files: header columns, the table's own and those from Kafka, but for any in folders. */
public final class FileColumns {
    private final List<Field> assembled = new ArrayList<>();
    private final List<Field> inFile = new ArrayList<>();

    /** By assembled column: its index in the file, or -1. */
    private final int[] indexInFile;

    private final int headerCount;
    private final int maskBytes;
    private final BinaryWriter out = new BinaryWriter();
    private final BinaryReader narrowed = new BinaryReader();

    public FileColumns(FileGroups.Group group, LandingOptions options) {
        List<HeaderColumn> header = group.changes() ? options.headerColumns() : List.of();
        header.forEach(column -> assembled.add(column.field()));
        for (Field column : group.structure().columns()) {
            assembled.add(
                    group.changes() ? new Field(column.name(), column.type().orNull()) : column);
        }
        assembled.addAll(options.kafkaColumns());
        // A file needs a column.
        boolean keepAll = assembled.stream().map(Field::name).allMatch(options.folderColumns()::contains);
        indexInFile = new int[assembled.size()];
        for (int i = 0; i < indexInFile.length; i++) {
            boolean kept = keepAll
                    || !options.folderColumns().contains(assembled.get(i).name());
            indexInFile[i] = kept ? inFile.size() : -1;
            if (kept) {
                inFile.add(assembled.get(i));
            }
        }
        headerCount = header.size();
        maskBytes = (inFile.size() + 7) / 8;
        int mask = header.indexOf(HeaderColumn.CHANGE_MASK);
        if (mask >= 0 && maskBytes > inFile.get(mask).type().size()) {
            inFile.set(mask, new Field(inFile.get(mask).name(), ColumnType.sized(ColumnKind.BYTES, maskBytes)));
        }
    }

    public List<Field> fields() {
        return inFile;
    }

    public int maskBytes() {
        return maskBytes;
    }

    /** The bit of the change mask for one of the table's own columns, or -1 if the file lacks it. */
    public int maskBit(int ownColumn) {
        return indexInFile[headerCount + ownColumn];
    }

    /** The row without the columns that only its folders hold. The result is valid until the next call. */
    public BinaryReader narrow(BinaryReader row) {
        if (inFile.size() == assembled.size()) {
            return row;
        }
        out.truncate(0);
        for (int i = 0; i < indexInFile.length; i++) {
            if (indexInFile[i] < 0) {
                EncodedValues.skip(assembled.get(i).type(), row);
            } else {
                EncodedValues.copy(assembled.get(i).type(), row, out);
            }
        }
        return narrowed.reset(out.array(), 0, out.size());
    }
}
