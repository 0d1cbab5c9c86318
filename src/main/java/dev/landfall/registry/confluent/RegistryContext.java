package dev.landfall.registry.confluent;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A part of a Confluent registry that counts its own IDs. A subject names its context as in {@code :.eu:orders}, and a
 * URL by ending in {@code /contexts/.eu}.
 *
 * @param name starts with a dot
 */
public record RegistryContext(String name) {
    static final RegistryContext DEFAULT = new RegistryContext(".");

    private static final Pattern IN_SUBJECT = Pattern.compile("^:(\\.[^:]*):");
    private static final Pattern IN_URL = Pattern.compile("/contexts/:?\\.?([^/:]*):?/*$");

    public static RegistryContext ofUrl(String url) {
        Matcher match = IN_URL.matcher(url);
        return match.find() ? new RegistryContext("." + match.group(1)) : DEFAULT;
    }

    /** The context that the subject names, else this one. */
    public RegistryContext of(String subject) {
        Matcher match = IN_SUBJECT.matcher(subject);
        return match.find() ? new RegistryContext(match.group(1)) : this;
    }

    public static String unqualified(String subject) {
        return IN_SUBJECT.matcher(subject).replaceFirst("");
    }

    /**
     * Gives a reference's subject the context of the subject that holds it, unless it names its own. With the holder
     * {@code :.eu:orders}, {@code address} becomes {@code :.eu:address}.
     */
    static String qualifiedLike(String holder, String subject) {
        Matcher context = IN_SUBJECT.matcher(holder);
        return context.find() && !IN_SUBJECT.matcher(subject).find() ? context.group() + subject : subject;
    }

    @Override
    public String toString() {
        return equals(DEFAULT) ? "the default context" : "the context " + name;
    }
}
