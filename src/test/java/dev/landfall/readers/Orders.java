package dev.landfall.readers;

import dev.landfall.testing.AvroMessages;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;

/** A small table that gains a column halfway. In a folder's name its regions need escaping, and its zips look like numbers. */
final class Orders {
    static final List<String> COLUMNS = List.of("id", "region", "zip", "note");
    static final List<Schema> SCHEMAS =
            List.of(schema(""), schema(",{'name':'note','type':['null','string'],'default':null}"));

    private static final int ROWS = 60;
    private static final List<String> REGIONS = Arrays.asList("eu", null, "a/b=c", "São Paulo", "100%", "NULL", "null");

    private Orders() {}

    static Stream<GenericRecord> records() {
        return IntStream.range(0, ROWS).mapToObj(id -> {
            Schema schema = SCHEMAS.get(id < ROWS / 2 ? 0 : 1);
            return AvroMessages.record(
                    schema, values(id).subList(0, schema.getFields().size()).toArray());
        });
    }

    /** As {@link Cells}. */
    static List<String> rows() {
        return IntStream.range(0, ROWS).mapToObj(id -> Cells.row(values(id))).toList();
    }

    private static List<Object> values(int id) {
        return Arrays.asList(
                id, REGIONS.get(id % REGIONS.size()), "0050" + id / 20, id < ROWS / 2 ? null : "note " + id);
    }

    private static Schema schema(String moreFields) {
        return RisingTable.schema("{'type':'record','name':'Order','fields':[{'name':'id','type':'int'},"
                + "{'name':'region','type':['null','string']},{'name':'zip','type':'string'}" + moreFields + "]}");
    }
}
