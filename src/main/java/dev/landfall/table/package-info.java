/** Table names, structures, column types, and the spool in which rows wait. */
@NullMarked
package dev.landfall.table;

import org.jspecify.annotations.NullMarked;
