/**
 * The checks of {@code landfall verify}, which compare landed files with their .dfm files and with each other.
 *
 * <p>A <em>scan</em> reads one data file for its rows and columns. A <em>fault</em> is one thing that is wrong with one
 * file. The <em>chain</em> is formed by each .dfm naming the data file before its own, so that a lost file leaves a
 * gap.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.cli.verify;
