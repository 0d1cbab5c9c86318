package dev.landfall.registry.catalog;

import dev.landfall.registry.RegisteredSchema;
import dev.landfall.registry.SchemaRegistry;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One registry of a catalog, with no server. */
public final class StandaloneRegistry implements SchemaRegistry {
    private record OpenCatalog(SchemaCatalog catalog, RegistryFolder folder, SchemaCreator creator) {}

    private @Nullable OpenCatalog opened;

    @Override
    public String type() {
        return SchemaCatalog.STANDALONE;
    }

    @Override
    public void configure(Map<String, ?> settings) {
        SchemaCatalog catalog = SchemaCatalog.open(settings);
        RegistryFolder folder = catalog.registry(settings, SchemaCatalog.STANDALONE);
        opened = new OpenCatalog(catalog, folder, new SchemaCreator(folder));
    }

    @Override
    public RegisteredSchema byId(int id, @Nullable String subject) {
        return checked(opened().folder().get(id));
    }

    @Override
    public RegisteredSchema byIdToWrite(int id, @Nullable String subject) {
        return byId(writable(id), subject);
    }

    @Override
    public RegisteredSchema byGuid(UUID guid) {
        return MirroredRegistry.mirroredByGuid(opened().folder(), guid);
    }

    @Override
    public SubjectVersion version(String subject, int version) {
        SubjectVersion found = opened().folder().version(subject, version);
        checked(found.schema());
        return found;
    }

    @Override
    public SubjectVersion latestToWrite(String subject) {
        SubjectVersion found = version(subject, LATEST);
        writable(found.schema().id());
        return found;
    }

    @Override
    public @Nullable Integer versionOf(int id, String subject) {
        return opened().folder().versionOf(id, subject);
    }

    @Override
    public int register(String subject, String schema) {
        // Confluent's registry passes a rule on to a subject's next version, so the latest version's rule applies here
        // too.
        Map.Entry<Integer, Integer> latest = opened().folder().versions(subject).lastEntry();
        if (latest != null) {
            writable(latest.getValue());
        }
        return writable(opened().creator().create(schema, null, subject));
    }

    @Override
    public int lookUp(String subject, String schema) {
        return writable(opened().creator().lookUp(subject, schema));
    }

    @Override
    public void close() {
        if (opened != null) {
            opened.catalog().close();
        }
    }

    /**
     * Parses the schema here, so that a damaged file is an outage. If the converter found it, it would blame the
     * message.
     */
    private RegisteredSchema checked(RegisteredSchema schema) {
        opened().folder().parse(schema);
        return schema;
    }

    private int writable(int id) {
        opened().folder().rules(id).requireWritable();
        return id;
    }

    private OpenCatalog opened() {
        return Objects.requireNonNull(opened, "configure was not called");
    }
}
