package dev.landfall.format.parquet;

import dev.landfall.base.bytes.BinaryReader;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.base.bytes.LittleEndian;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * One column of the open row group. A value is only copied, in Parquet's plain encoding. Statistics and the dictionary
 * wait for the end of the page, where they run over one column at a time.
 */
final class ColumnChunk {
    /** Dictionary pages in the first version of the format, which every reader knows. */
    @SuppressWarnings("deprecation")
    private static final Encoding DICTIONARY = Encoding.PLAIN_DICTIONARY;

    private static final int MAX_PAGE_ROWS = 20_000;
    private static final int PAGE_OVERHEAD_BYTES = 256;

    private record Page(
            int levelCount, long rows, int plainSize, BytesInput bytes, Statistics<?> statistics, Encoding encoding) {}

    private final ColumnDescriptor column;
    private final PrimitiveTypeName physical;
    private final int width;
    private final int maxRepetition;
    private final int maxDefinition;
    private final PageCompressor compressor;
    private final int pageBytes;
    private final int dictionaryBytes;
    private final BinaryWriter values = new BinaryWriter(64);
    private final BinaryWriter repetitions = new BinaryWriter(0);
    private final BinaryWriter definitions = new BinaryWriter(0);
    private final List<Page> pages = new ArrayList<>();
    private @Nullable Dictionary dictionary;
    private boolean dictionaryPays;
    private boolean dictionaryClosed;
    private int valueCount;
    private long pageFirstRow;
    private long compressedBytes;
    private long statisticsBytes;

    ColumnChunk(ColumnDescriptor column, PageCompressor compressor, int pageBytes, int dictionaryBytes) {
        this.column = column;
        this.physical = column.getPrimitiveType().getPrimitiveTypeName();
        this.width = switch (physical) {
            case BOOLEAN -> 1;
            case INT32, FLOAT -> 4;
            case INT64, DOUBLE -> 8;
            default -> column.getPrimitiveType().getTypeLength();
        };
        this.maxRepetition = column.getMaxRepetitionLevel();
        this.maxDefinition = column.getMaxDefinitionLevel();
        this.compressor = compressor;
        this.pageBytes = pageBytes;
        this.dictionaryBytes = dictionaryBytes;
        this.dictionaryPays = physical != PrimitiveTypeName.BOOLEAN;
    }

    void addLevels(int repetition, int definition) {
        definitions.writeByte(definition);
        if (maxRepetition > 0) {
            repetitions.writeByte(repetition);
        }
    }

    void addValue(BinaryReader in, int repetition) {
        if (maxDefinition > 0) {
            addLevels(repetition, maxDefinition);
        }
        valueCount++;
        if (physical == PrimitiveTypeName.BINARY) {
            int length = in.readLength();
            values.writeLittleEndianInt(length);
            values.writeRaw(in.array(), in.skip(length), length);
        } else if (physical == PrimitiveTypeName.INT64) {
            values.writeLittleEndianLong(in.readLong());
        } else if (physical == PrimitiveTypeName.INT32) {
            values.writeLittleEndianInt((int) in.readLong());
        } else if (physical == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY) {
            addDecimal(in);
        } else {
            values.writeRaw(in.array(), in.skip(width), width);
        }
    }

    /** Pads or trims a decimal to the column's width. It fits the precision, so only sign bytes come or go. */
    private void addDecimal(BinaryReader in) {
        int length = in.readLength();
        int from = in.skip(length);
        int kept = Math.min(length, width);
        int at = values.reserve(width);
        Arrays.fill(values.array(), at, at + width - kept, (byte) (in.array()[from] >> 7));
        System.arraycopy(in.array(), from + length - kept, values.array(), at + width - kept, kept);
    }

    /** To be called between rows. */
    void endPageIfFull(long groupRows) throws IOException {
        if (values.size() + definitions.size() >= pageBytes || groupRows - pageFirstRow >= MAX_PAGE_ROWS) {
            endPage(groupRows, true);
        }
    }

    private void endPage(long groupRows, boolean moreToCome) throws IOException {
        int levelCount = maxDefinition > 0 ? definitions.size() : valueCount;
        Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
        statistics.incrementNumNulls(levelCount - valueCount);
        BinaryWriter page = compressor.emptyPage();
        Encoding encoding = moveValues(moreToCome, page, statistics);
        int plainSize = page.size();
        BytesInput bytes = compressor.compressPage();
        pages.add(new Page(levelCount, groupRows - pageFirstRow, plainSize, bytes, statistics, encoding));
        compressedBytes += bytes.size();
        pageFirstRow = groupRows;
    }

    /** Empties the open page's buffers, so that a huge value is not held once more while it is compressed. */
    private Encoding moveValues(boolean moreToCome, BinaryWriter page, Statistics<?> statistics) {
        PlainValues plain = new PlainValues(values, valueCount, width);
        writeLevels(repetitions, maxRepetition, page);
        writeLevels(definitions, maxDefinition, page);
        Encoding encoding = Encoding.PLAIN;
        if (physical == PrimitiveTypeName.BOOLEAN) {
            RunLengths.pack(compressor.widen(values), 0, valueCount, 1, page);
        } else if (writeDictionaryIds(plain, moreToCome, page)) {
            encoding = DICTIONARY;
        } else {
            page.writeRaw(values.array(), 0, values.size());
        }
        statisticsBytes += PAGE_OVERHEAD_BYTES + PageStatistics.update(statistics, physical, plain);
        valueCount = 0;
        values.clear(4 * pageBytes);
        repetitions.clear(4 * pageBytes);
        definitions.clear(4 * pageBytes);
        return encoding;
    }

    private void writeLevels(BinaryWriter levels, int max, BinaryWriter page) {
        if (max > 0) {
            int lengthAt = page.reserve(Integer.BYTES);
            RunLengths.encode(compressor.widen(levels), levels.size(), RunLengths.bitWidth(max), page);
            LittleEndian.INTS.set(page.array(), lengthAt, page.size() - lengthAt - Integer.BYTES);
        }
    }

    /**
     * Writes the page as numbers of dictionary entries, or gives false if it must be written plain.
     *
     * <p>There are two ways to fall back. If a chunk's first page gains nothing, as with unique IDs, the column has no
     * dictionary for the rest of the file. If the dictionary fills up later, the earlier pages keep it, the chunk's
     * remaining pages are plain, and the next row group starts a new one.
     */
    private boolean writeDictionaryIds(PlainValues plain, boolean moreToCome, BinaryWriter page) {
        if (!dictionaryPays || dictionaryClosed || valueCount == 0) {
            return false;
        }
        if (hasNegativeZero(plain)) {
            dictionaryClosed = true;
            return false;
        }
        boolean first = dictionary == null;
        Dictionary entries = dictionary == null ? new Dictionary(dictionaryBytes) : dictionary;
        int[] ids = compressor.numbers(valueCount);
        dictionaryClosed = !entries.lookUp(plain, ids);
        int bitWidth = RunLengths.bitWidth(entries.count() - 1);
        boolean saves = entries.plain().size() + (long) valueCount * bitWidth / 8 < values.size();
        if (first && (dictionaryClosed || !(saves || (moreToCome && entries.passedTrial())))) {
            dictionaryPays = false;
            return false;
        }
        dictionary = entries;
        if (!dictionaryClosed) {
            page.writeByte(bitWidth);
            RunLengths.encode(ids, valueCount, bitWidth, page);
        }
        return !dictionaryClosed;
    }

    /** Spark answers {@code x = 0} by looking for 0.0 in a chunk's dictionary, and would skip the rows with -0.0. */
    private boolean hasNegativeZero(PlainValues plain) {
        if (physical != PrimitiveTypeName.FLOAT && physical != PrimitiveTypeName.DOUBLE) {
            return false;
        }
        long signBit = 1L << (Byte.SIZE * width - 1);
        for (int i = 0; i < plain.count; i++) {
            if (plain.head(i * width, width) == signBit) {
                return true;
            }
        }
        return false;
    }

    long compressedBytes() {
        return compressedBytes;
    }

    /** The memory of the finished pages. */
    long heldBytes() {
        return compressedBytes + statisticsBytes;
    }

    /** Writes the chunk, and begins the next row group's. */
    void writeTo(ParquetFileWriter file, long groupRows) throws IOException {
        if (groupRows > pageFirstRow) {
            endPage(groupRows, false);
        }
        file.startColumn(column, pages.stream().mapToLong(Page::levelCount).sum(), compressor.codec());
        if (dictionary != null) {
            BytesInput bytes = compressor.compress(dictionary.plain());
            file.writeDictionaryPage(
                    new DictionaryPage(bytes, dictionary.plain().size(), dictionary.count(), DICTIONARY));
        }
        boolean hasNan = pages.stream().anyMatch(page -> page.statistics().getNanCount() > 0);
        for (Page page : pages) {
            file.writeDataPage(
                    page.levelCount(),
                    page.plainSize(),
                    page.bytes(),
                    hasNan ? PageStatistics.countsOnly(page.statistics()) : page.statistics(),
                    page.rows(),
                    Encoding.RLE,
                    Encoding.RLE,
                    page.encoding());
        }
        file.endColumn();
        pages.clear();
        dictionary = null;
        dictionaryClosed = false;
        pageFirstRow = 0;
        compressedBytes = 0;
        statisticsBytes = 0;
    }
}
