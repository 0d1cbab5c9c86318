/**
 * A small blocking HTTP client for JSON APIs, with TLS and OAuth's client credentials flow. It starts no threads.
 *
 * <p>A fault is <em>retryable</em> if waiting may cure it, as with a timeout or HTTP 503.
 */
@org.jspecify.annotations.NullMarked
package dev.landfall.http;
