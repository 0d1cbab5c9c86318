package dev.landfall.avro.connect.write;

import dev.landfall.avro.AvroTypes;
import dev.landfall.avro.connect.AnnotationKeys;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Hands out the names within one Avro schema. No two types get the same. */
final class AvroNames {
    private static final Pattern LEGAL = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Pattern ILLEGAL_CHARACTER = Pattern.compile("[^A-Za-z0-9_]");
    private static final Set<String> RESERVED = Set.of(
            "null", "boolean", "int", "long", "float", "double", "bytes", "string", "array", "map", "union", "record",
            "enum", "fixed", "error");

    private final boolean scrub;
    private final boolean lossless;
    private final Set<String> taken = new HashSet<>();
    private final Set<String> takenInNamespaces = new HashSet<>();
    private int unnamed;

    AvroNames(boolean scrub, boolean lossless) {
        this.scrub = scrub;
        this.lossless = lossless;
    }

    static boolean isLegal(String name) {
        return LEGAL.matcher(name).matches();
    }

    /** A full name for a new record, enum or fixed: the wanted one if it is free. */
    String newType(@Nullable String wanted) {
        String base;
        if (wanted == null) {
            unnamed++;
            base = AnnotationKeys.UNNAMED + (unnamed > 1 ? String.valueOf(unnamed) : "");
        } else if (scrub || lossless) {
            base = Arrays.stream(wanted.split("\\.", -1)).map(this::scrubbed).collect(Collectors.joining("."));
        } else {
            base = wanted;
        }
        String name = base;
        for (int n = 2; isTaken(name); n++) {
            name = base + "_" + n;
        }
        taken.add(name);
        if (name.contains(".")) {
            takenInNamespaces.add(AvroTypes.simpleName(name));
        }
        return name;
    }

    /**
     * The lossless rules also avoid having both {@code Item} and {@code shop.Item}: inside the namespace {@code shop},
     * Avro's parser would take the first name for the second.
     */
    private boolean isTaken(String name) {
        return taken.contains(name)
                || (lossless
                        && (RESERVED.contains(AvroTypes.simpleName(name))
                                || taken.contains(AvroTypes.simpleName(name))
                                || takenInNamespaces.contains(name)));
    }

    /** The Avro names of one record's fields. */
    List<String> fields(List<String> exact) {
        if (!lossless) {
            return exact.stream().map(this::field).toList();
        }
        Set<String> used = new HashSet<>(exact);
        List<String> names = new ArrayList<>();
        for (String wanted : exact) {
            String name = scrubbed(wanted);
            if (!name.equals(wanted)) {
                for (int n = 2; !used.add(name); n++) {
                    name = scrubbed(wanted) + "_" + n;
                }
            }
            names.add(name);
        }
        return names;
    }

    String field(String exact) {
        return scrub ? scrubbed(exact) : exact;
    }

    /**
     * Makes a name legal by Confluent's rule, which registered schemas depend on: URL-encode it, then replace what is
     * still illegal with an underscore. {@code a$b} becomes {@code a_24b}.
     */
    private String scrubbed(String name) {
        if (name.isEmpty()) {
            return lossless ? "_" : name;
        }
        if (isLegal(name)) {
            return name;
        }
        String encoded = URLEncoder.encode(name, StandardCharsets.UTF_8);
        return (Character.isDigit(encoded.charAt(0)) ? "x" : "")
                + ILLEGAL_CHARACTER.matcher(encoded).replaceAll("_");
    }
}
