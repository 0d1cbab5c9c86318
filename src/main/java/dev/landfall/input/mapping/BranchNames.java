package dev.landfall.input.mapping;

import dev.landfall.avro.AvroTypes;
import dev.landfall.input.document.SchemaProperties;
import dev.landfall.table.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.avro.Schema;

/** Names a union's members after its branches: a named type by its name, any other by its Avro type. */
final class BranchNames {
    /** What a Connect string or bytes carries if it was an Avro enum or fixed. */
    private static final List<String> NAMED_TYPE_PARAMETERS =
            List.of("io.confluent.connect.avro.Enum", "org.apache.kafka.connect.data.Enum", "connect.fixed.size");

    private BranchNames() {}

    /** Names that differ in more than case. Where they would not, each gets its namespace, and then its position. */
    static List<String> of(List<Schema> branches) {
        List<String> full = branches.stream().map(BranchNames::fullName).toList();
        List<String> simple = full.stream().map(AvroTypes::simpleName).toList();
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.add(ColumnType.FIRST_POSITIONAL_MEMBER);
        List<String> names = new ArrayList<>();
        for (int i = 0; i < full.size(); i++) {
            boolean shared =
                    simple.stream().filter(simple.get(i)::equalsIgnoreCase).count() > 1;
            String name = shared ? full.get(i).replace('.', '_') : simple.get(i);
            while (!taken.add(name)) {
                name += "_" + i;
            }
            names.add(name);
        }
        return names;
    }

    private static String fullName(Schema branch) {
        boolean named = branch.getType() == Schema.Type.RECORD
                || NAMED_TYPE_PARAMETERS.stream().anyMatch(key -> SchemaProperties.value(branch, key) != null);
        String connectName = SchemaProperties.name(branch);
        // Connect gives a decimal, a date or a time the name of its logical type, whatever it was in Avro.
        boolean logical = connectName.startsWith("org.apache.kafka.connect.data.");
        return named && !logical && !connectName.isEmpty() ? connectName : branch.getFullName();
    }
}
