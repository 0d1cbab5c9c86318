/**
 * The threads and the memory with which tasks work.
 *
 * <p>A worker's tasks share one <i>budget</i>, the {@link WorkerMemory}. A third of it is for <i>holding</i> rows and
 * batches until they land, and the rest is for <i>writing</i> them. Each task has a <i>reserved</i> part of both, so that
 * one which is stuck starves no other. A batch takes a <i>lease</i> on writing memory, and waits until it gets one.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.work;
