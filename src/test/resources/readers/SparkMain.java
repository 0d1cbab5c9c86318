import dev.landfall.readers.ReaderProcess;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/** A ReaderProcess for Spark. It is run from its source, so that Spark stays off the tests' class path. */
public class SparkMain {
    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.log.level", "WARN")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.datetime.java8API.enabled", true)
                // These only make small queries start sooner.
                .config("spark.sql.adaptive.enabled", false)
                .config("spark.sql.codegen.wholeStage", false)
                .getOrCreate();
        ReaderProcess.serve((query, rows) -> {
            Dataset<Row> result = null;
            for (String statement : query.split(";\n")) {
                result = spark.sql(statement);
            }
            result.toLocalIterator().forEachRemaining(row -> rows.accept((List<?>) plain(row)));
        });
        spark.stop();
    }

    private static Object plain(Object value) {
        if (value instanceof Row row) {
            return plain(row.toSeq());
        } else if (value instanceof scala.collection.Seq<?> items) {
            return CollectionConverters.asJava(items).stream().map(SparkMain::plain).toList();
        }
        return value instanceof scala.collection.Map<?, ?> map ? CollectionConverters.asJava(map) : value;
    }
}
