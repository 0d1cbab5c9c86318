package dev.landfall.sink.config;

import dev.landfall.format.CsvOptions;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code csv.*} settings, and finds those that would let a file be read in two ways. */
final class CsvSettings {
    /** Every character of numbers, booleans, dates and times, which are written without quotes. */
    private static final String UNQUOTED_CHARS = "0123456789-.: EtruefalsNIiny";

    private static final Pattern UNQUOTED_VALUE = Pattern.compile("true|false|NaN|-?Infinity|-?\\d[\\d.:E -]*");

    private final Function<String, @Nullable String> given;
    private final Map<String, String> problems = new LinkedHashMap<>();
    private final String field;
    private final String record;
    private final String nullValue;
    private final String quote;
    private final String escape;

    /** @param given the settings as they were sent, since Connect would trim a tab or a space away */
    CsvSettings(Function<String, @Nullable String> given) {
        this.given = given;
        field = text(SettingNames.CSV_FIELD_DELIMITER, ",");
        record = text(SettingNames.CSV_RECORD_DELIMITER, "\n");
        nullValue = text(SettingNames.CSV_NULL, "");
        quote = text(SettingNames.CSV_QUOTE, "\"");
        escape = text(SettingNames.CSV_ESCAPE, quote);
        checkDelimiter(SettingNames.CSV_FIELD_DELIMITER, field);
        checkDelimiter(SettingNames.CSV_RECORD_DELIMITER, record);
        checkCharacter(SettingNames.CSV_QUOTE, quote);
        checkCharacter(SettingNames.CSV_ESCAPE, escape);
        if (problems.isEmpty()) {
            checkTogether();
        }
    }

    /** The message for each key at fault. */
    Map<String, String> problems() {
        return problems;
    }

    CsvOptions options(CsvOptions.Header header, boolean guardFormulas) {
        return new CsvOptions(field, record, nullValue, quote.charAt(0), escape.charAt(0), header, guardFormulas);
    }

    private String text(String key, String otherwise) {
        String text = given.apply(key);
        if (text == null) {
            return otherwise;
        }
        if (text.matches("(?i)tab|comma|pipe|newline|lf|crlf|.*\\\\(u\\p{XDigit}{4}|x\\p{XDigit}{2}).*")) {
            problems.put(
                    key,
                    "This would be written letter for letter. Write the character itself, \\t, \\n, or hex such as 0x01.");
            return otherwise;
        }
        if (!text.regionMatches(true, 0, "0x", 0, 2)) {
            return text.replace("\\n", "\n").replace("\\r", "\r").replace("\\t", "\t");
        }
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(
                            HexFormat.of().parseHex(text.substring(2).trim())))
                    .toString();
        } catch (IllegalArgumentException | CharacterCodingException e) {
            problems.put(key, "Hex must be whole bytes of UTF-8, such as 0x01 or 0x0102.");
            return otherwise;
        }
    }

    private void checkDelimiter(String key, String delimiter) {
        if (delimiter.chars().allMatch(c -> UNQUOTED_CHARS.indexOf(c) >= 0)) {
            problems.put(
                    key,
                    "A delimiter needs a character that no number, date or boolean has (these are never quoted)."
                            + " Use for example a comma, |, \\t, \\n or 0x01.");
        }
    }

    private void checkCharacter(String key, String character) {
        boolean inherited = given.apply(key) == null;
        if (!inherited
                && (character.length() != 1 || character.charAt(0) > 0x7f || UNQUOTED_CHARS.contains(character))) {
            problems.put(key, "Use one ASCII character that no number, date or boolean has, such as \" or \\.");
        }
    }

    private void checkTogether() {
        if (overlap(field, record) || overlap(record, field)) {
            conflict(SettingNames.CSV_RECORD_DELIMITER, SettingNames.CSV_FIELD_DELIMITER);
        }
        Map<String, String> others = Map.of(
                SettingNames.CSV_FIELD_DELIMITER,
                field,
                SettingNames.CSV_RECORD_DELIMITER,
                record,
                SettingNames.CSV_NULL,
                nullValue);
        others.forEach((key, text) -> {
            if (text.contains(quote)) {
                conflict(key, SettingNames.CSV_QUOTE);
            } else if (text.contains(escape) && !key.equals(SettingNames.CSV_NULL)) {
                conflict(key, SettingNames.CSV_ESCAPE);
            }
            if (!key.equals(SettingNames.CSV_NULL) && (nullValue + text).indexOf(text) < nullValue.length()) {
                conflict(SettingNames.CSV_NULL, key);
            }
        });
        if (UNQUOTED_VALUE.matcher(nullValue).matches()) {
            problems.put(
                    SettingNames.CSV_NULL,
                    "A null would look like a number, date or boolean. Use nothing, or text such as NULL or \\N.");
        }
    }

    /** Whether {@code inner} could be found within {@code outer}, or where two of those meet around an empty field. */
    private static boolean overlap(String outer, String inner) {
        return (outer + outer).contains(inner);
    }

    /** Reports the conflict on {@code key} if the user set it, else on {@code other}. */
    private void conflict(String key, String other) {
        boolean first = given.apply(key) != null;
        problems.putIfAbsent(
                first ? key : other,
                "It overlaps with " + (first ? other : key) + ", so a file could be read in two ways. Change one.");
    }
}
