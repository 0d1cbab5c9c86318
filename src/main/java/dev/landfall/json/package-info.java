/**
 * JSON in two forms. A <em>value</em> is a user's data, read exactly into maps, lists and scalars. A <em>document</em>
 * is a small file of Landfall's own, such as a ledger, held as a Jackson tree with a format version.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.json;
