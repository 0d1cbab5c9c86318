package dev.landfall.destination.landing;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.row.Change;
import dev.landfall.row.RowShape;
import dev.landfall.row.SchemalessEncoding;
import dev.landfall.row.value.Conversions;
import dev.landfall.row.value.EncodedValues;
import dev.landfall.row.value.ValueText;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpooledRow;
import dev.landfall.stage.FileGroups;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Field;
import dev.landfall.table.KafkaPartition;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the rows of one group's files from spooled rows: adds the header columns, and lays out what had no place. */
public final class LandingRowLayout {
    private static final int SEQUENCE_DIGITS = 35;
    private static final int ABSENT = -1;

    private final List<KafkaPartition> sources;
    private final boolean changes;
    private final List<HeaderColumn> header;
    private final List<Field> own;
    private final FileColumns columns;
    private final Map<String, Integer> indexOfName = new HashMap<>();

    /** By column, for a row that is not laid out as the file is: where its value is, and which of the row's it is. */
    private final int[] valueAt;

    private final int[] indexInRow;
    private final BinaryWriter out = new BinaryWriter();
    private final BinaryReader assembled = new BinaryReader();
    private @Nullable RowShape lastShape;
    private boolean lastHasFileColumns;

    public LandingRowLayout(Batch batch, FileGroups.Group group, LandingOptions options) {
        sources = batch.sources();
        changes = group.changes();
        header = changes ? options.headerColumns() : List.of();
        own = group.structure().columns();
        valueAt = new int[own.size()];
        indexInRow = new int[own.size()];
        columns = new FileColumns(group, options);
        own.forEach(column -> indexOfName.put(column.name(), indexOfName.size()));
    }

    public List<Field> columns() {
        return columns.fields();
    }

    /** Whether the row's own schema gives the file's columns, so that it is laid out as the file is. */
    public boolean hasFileColumns(SpooledRow row) {
        RowShape shape = row.shape();
        if (shape != lastShape) {
            lastShape = shape;
            lastHasFileColumns = shape.form() == RowShape.Form.TYPED
                    && shape.structure().columns().equals(own);
        }
        return lastHasFileColumns;
    }

    /** The result is valid until the next call, or until the row moves. */
    public BinaryReader assemble(SpooledRow row, long changeMillis) {
        RowShape shape = row.shape();
        BinaryReader in = row.columns();
        boolean laidOut = hasFileColumns(row);
        if (!changes && laidOut) {
            return columns.narrow(in);
        }
        out.truncate(0);
        Change change = row.change();
        BitSet mask = change == null ? new BitSet() : change.mask();
        if (!laidOut) {
            mask = locateValues(shape, in, mask, change != null && change.wholeRow());
        }
        for (HeaderColumn column : header) {
            writeHeader(column, row, Objects.requireNonNull(change), mask, changeMillis);
        }
        if (!laidOut) {
            writeLocatedValues(shape, in);
        }
        out.writeRaw(in.array(), in.position(), in.remaining());
        return columns.narrow(assembled.reset(out.array(), 0, out.size()));
    }

    /** Finds each column's value in the row, and gives the row's mask in terms of the columns. */
    private BitSet locateValues(RowShape shape, BinaryReader in, BitSet rowMask, boolean wholeRow) {
        Arrays.fill(valueAt, ABSENT);
        BitSet mask = new BitSet();
        mask.set(0, own.size(), wholeRow);
        boolean loose = shape.form() == RowShape.Form.LOOSE;
        List<Field> rowColumns = shape.structure().columns();
        int count = loose ? in.readInt() : rowColumns.size();
        for (int i = 0; i < count; i++) {
            // A field with no column has only ever been null.
            Integer column =
                    indexOfName.get(loose ? in.readString() : rowColumns.get(i).name());
            if (column != null) {
                valueAt[column] = in.position();
                indexInRow[column] = i;
                mask.set(column, rowMask.get(i));
            }
            if (loose) {
                SchemalessEncoding.skipValue(SchemalessEncoding.readTag(in), in);
            } else {
                EncodedValues.skip(shape.encodedType(i), in);
            }
        }
        return mask;
    }

    private void writeLocatedValues(RowShape shape, BinaryReader in) {
        int end = in.position();
        for (int column = 0; column < valueAt.length; column++) {
            ColumnType type = own.get(column).type();
            if (valueAt[column] == ABSENT) {
                out.writeLong(0);
                continue;
            }
            in.seek(valueAt[column]);
            if (shape.form() != RowShape.Form.LOOSE) {
                writeConverted(shape, shape.encodedType(indexInRow[column]), in, type);
                continue;
            }

            SchemalessEncoding.Tag tag = SchemalessEncoding.readTag(in);
            out.writeLong(tag == SchemalessEncoding.Tag.NULL ? 0 : 1);
            if (tag != SchemalessEncoding.Tag.NULL) {
                SchemalessEncoding.convert(tag, in, type.kind(), out);
            }
        }
        in.seek(end);
    }

    /** Only a value outside the key of a key-only delete can fail to fit. It lands as null. */
    private void writeConverted(RowShape shape, ColumnType from, BinaryReader in, ColumnType to) {
        boolean present = !from.nullable() || in.readLong() != 0;
        int start = out.size();
        out.writeLong(present ? 1 : 0);
        if (present && !Conversions.convert(from, in, to, shape.bytesAreText(), out)) {
            if (shape.form() != RowShape.Form.KEY_ONLY) {
                throw new IllegalStateException(
                        "A column of " + to.kind() + " was given a " + from.kind() + " that it cannot hold");
            }
            out.truncate(start);
            out.writeLong(0);
        }
    }

    private void writeHeader(HeaderColumn column, SpooledRow row, Change change, BitSet mask, long changeMillis) {
        switch (column) {
            case CHANGE_SEQ -> writeSequence(row, changeMillis);
            case CHANGE_OPER -> {
                out.writeLong(1);
                out.writeByte(change.operation().name().charAt(0));
            }
            case CHANGE_MASK -> writeMask(mask);
            case STREAM_POSITION -> out.writeString(change.position());
            case OPERATION -> out.writeString(change.operation().name());
            case TRANSACTION_ID -> {
                out.writeLong(change.transaction() == null ? 0 : 1);
                if (change.transaction() != null) {
                    out.writeString(change.transaction());
                }
            }
            case TIMESTAMP -> {
                out.writeLong(change.commitMicros() == Batch.NO_TIME ? 0 : 1);
                if (change.commitMicros() != Batch.NO_TIME) {
                    out.writeLong(change.commitMicros());
                }
            }
        }
    }

    private void writeSequence(SpooledRow row, long changeMillis) {
        long millis = Math.max(0, changeMillis);
        LocalDateTime time = LocalDateTime.ofEpochSecond(millis / 1000, 0, ZoneOffset.UTC);
        out.writeLong(SEQUENCE_DIGITS);
        ValueText.padded(time.getYear() * 10_000L + time.getMonthValue() * 100L + time.getDayOfMonth(), 8, out);
        ValueText.padded(time.getHour() * 10_000L + time.getMinute() * 100L + time.getSecond(), 6, out);
        ValueText.padded(millis % 1000 / 10, 2, out);
        ValueText.padded(sources.get(row.source()).partition(), 5, out);
        ValueText.padded(row.offset(), 14, out);
    }

    private void writeMask(BitSet mask) {
        int maskBytes = columns.maskBytes();
        out.writeLong(maskBytes);
        int at = out.reserve(maskBytes);
        byte[] bytes = out.array();
        Arrays.fill(bytes, at, at + maskBytes, (byte) 0);
        for (int column = mask.nextSetBit(0); column >= 0; column = mask.nextSetBit(column + 1)) {
            int bit = columns.maskBit(column);
            if (bit >= 0) {
                bytes[at + maskBytes - 1 - bit / 8] |= (byte) (1 << bit % 8);
            }
        }
    }
}
