package dev.landfall.format;

/**
 * How CSV is written. The sink's validation makes sure that the settings leave no file ambiguous.
 *
 * @param quote an ASCII character
 * @param escape an ASCII character, written before each quote and before itself within quoted text
 */
public record CsvOptions(
        String fieldDelimiter,
        String recordDelimiter,
        String nullValue,
        char quote,
        char escape,
        Header header,
        boolean guardFormulas) {

    public enum Header {
        NAMES,
        NAMES_AND_TYPES,
        NONE
    }
}
