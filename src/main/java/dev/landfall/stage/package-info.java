/**
 * Turns a batch into data files in the target's staging folder, where no reader looks.
 *
 * <p>The {@link Stager} drops the records that have landed before, which are those at or below their partition's {@link
 * Mark}. It sorts the rest into <i>groups</i> of one folder, schema and snapshot, and writes each group as the
 * destination's {@link FilePlan} says. The result is a {@link StagedBatch}. Staging changes no shared state, so it
 * can always be done again.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.stage;
