/** Lands batches exactly once: the ledger, staging, publishing and the .dfm. */
@NullMarked
package dev.landfall.commit;

import org.jspecify.annotations.NullMarked;
