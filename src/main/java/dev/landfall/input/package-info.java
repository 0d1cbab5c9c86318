/** Turns a record into its table and rows. */
@NullMarked
package dev.landfall.input;

import org.jspecify.annotations.NullMarked;
