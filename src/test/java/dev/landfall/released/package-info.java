/**
 * Holds the code to two promises: what a release stored still opens, and what it offered is still there. {@link
 * dev.landfall.released.Recorder} runs on a release's own jar and fills a folder of {@code src/test/resources/released};
 * the tests run today's code against each such folder. Both use only the public API and the command.
 */
package dev.landfall.released;
