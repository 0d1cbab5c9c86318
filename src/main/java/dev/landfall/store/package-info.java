/** Objects in S3 or a local folder, with the conditional writes that exactly-once landing needs. */
@NullMarked
package dev.landfall.store;

import org.jspecify.annotations.NullMarked;
