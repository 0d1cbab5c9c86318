package dev.landfall.converter;

import dev.landfall.registry.RegisteredSchema;
import dev.landfall.registry.RegistryException;
import dev.landfall.registry.SchemaRegistry;
import java.util.HashMap;
import java.util.Map;

/** A third kind of registry, as a user would add it: the schema with ID n is the setting {@code inline.n}. */
public final class InlineRegistry implements SchemaRegistry {
    private Map<String, ?> settings;

    /** A converter that knows {@code schema} as ID 1, and writes with it. */
    public static LandfallAvroConverter converter(String schema, String format) {
        Map<String, String> settings = new HashMap<>(Map.of("schema.registry.type", "inline", "inline.1", schema));
        settings.putAll(Map.of("payload.format", format, "auto.register.schemas", "false", "use.schema.id", "1"));
        settings.put("id.compatibility.strict", "false");
        return Messages.converter(settings);
    }

    @Override
    public String type() {
        return "inline";
    }

    @Override
    public void configure(Map<String, ?> given) {
        settings = given;
    }

    @Override
    public RegisteredSchema byId(int id, String subject) {
        if (!(settings.get("inline." + id) instanceof String text)) {
            throw RegistryException.notFound("no setting inline." + id);
        }
        return new RegisteredSchema(id, text);
    }
}
