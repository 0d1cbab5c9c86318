/**
 * What a running task does, with no dependence on Connect's threads or clock.
 *
 * <p>{@link TaskPipeline} runs on the <i>task's thread</i>, which reads records into batches and never touches the
 * store. A batch is <i>open</i> while it takes rows, and <i>sealed</i> once it is large or old enough. It is then
 * <i>handed over</i> to a background thread that commits it, and <i>released</i> once it is published. Only then may
 * Connect commit its offsets.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.sink.runtime;
