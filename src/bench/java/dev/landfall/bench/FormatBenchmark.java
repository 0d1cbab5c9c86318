package dev.landfall.bench;

import dev.landfall.avro.connect.RawAvro;
import dev.landfall.base.bytes.BinaryWriter;
import dev.landfall.format.FileFormat;
import dev.landfall.input.ReadResult;
import dev.landfall.input.RecordReader;
import dev.landfall.spool.Batch;
import dev.landfall.spool.SpoolSpace;
import dev.landfall.spool.SpooledRow;
import dev.landfall.table.KafkaPartition;
import dev.landfall.table.TableName;
import dev.landfall.testing.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One file of orders in each of our formats, and from AvroParquetWriter. The bytes are thrown away. */
@State(Scope.Thread)
public class FormatBenchmark {
    private static final int ROWS = 100_000;

    @Param({"parquet", "csv", "json", "AvroParquetWriter"})
    public String with;

    private final List<GenericRecord> records = new ArrayList<>();
    private final Batch batch =
            new Batch(new TableName("", "orders"), new SpoolSpace(Long.MAX_VALUE, 0, Sandbox.TARGET).newSpool(), 0);

    @Setup
    public void prepare() throws IOException {
        RecordReader reader =
                new RecordReader(PipelineBenchmark.config("parquet").input());
        GenericDatumReader<GenericRecord> avro = new GenericDatumReader<>(Orders.SCHEMA);
        Schema raw = RawAvro.connectSchema(Orders.SCHEMA);
        KafkaPartition source = new KafkaPartition("orders", 0, 0);
        Orders orders = new Orders();
        for (int id = 0; id < ROWS; id++) {
            BinaryWriter order = new BinaryWriter();
            orders.write(id, order);
            records.add(avro.read(null, DecoderFactory.get().binaryDecoder(order.toByteArray(), null)));
            var read = (ReadResult.Accepted)
                    reader.read(new SinkRecord("orders", 0, null, null, raw, order.toByteArray(), id), source);
            batch.add(source, id, id, read.rows());
        }
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public void rowToFile() throws IOException {
        if (with.equals("AvroParquetWriter")) {
            writeWithParquetJava();
            return;
        }
        var columns = batch.slots().get(0).shape().schema().columns();
        FileFormat format = PipelineBenchmark.config(with).staging().format();
        try (FileFormat.Writer writer = format.open(columns, OutputStream.nullOutputStream(), format.bufferBytes());
                SpooledRow row = new SpooledRow(batch)) {
            while (row.next()) {
                writer.write(row.columns());
            }
            writer.finish();
        }
    }

    private void writeWithParquetJava() throws IOException {
        try (ParquetWriter<GenericRecord> writer = AvroParquetWriter.<GenericRecord>builder(
                        new LocalOutputFile(Path.of("/dev/null")))
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withSchema(Orders.SCHEMA)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .build()) {
            for (GenericRecord record : records) {
                writer.write(record);
            }
        }
    }
}
