package dev.landfall.store.s3;

import static dev.landfall.store.StoreException.cause;

import dev.landfall.store.StoreException;
import dev.landfall.store.StoreException.StoreReply;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Tells the faults of S3 and STS that need an operator from those that may pass. */
final class S3Faults {
    /** These come with a 4xx status, yet a later try can succeed. */
    private static final Set<String> PASSING_CODES = Set.of(
            "ExpiredToken",
            "ExpiredTokenException",
            "TokenRefreshRequired",
            "RequestExpired",
            "RequestTimeTooSkewed",
            "RequestTimeout",
            "IncompleteBody",
            "BadDigest",
            "XAmzContentSHA256Mismatch",
            "InvalidPart",
            "IDPCommunicationError",
            "SlowDown",
            "KMS.ThrottlingException",
            "InternalError");

    /** A 404 that names no missing bucket is an aborted upload, or a gateway whose store is away. */
    private static final Set<Integer> PASSING_STATUSES = Set.of(307, 404, 408, 409, 429, 499);

    private S3Faults() {}

    /** {@code action} completes "Cannot ...". */
    static StoreException translate(String action, RuntimeException e) {
        StoreException known = cause(e, StoreException.class);
        if (known != null) {
            return known;
        }
        String start = "Cannot " + action + ": ";
        AwsServiceException reply = cause(e, AwsServiceException.class);
        if (reply == null) {
            if (cause(e, CertificateException.class) != null) {
                return StoreException.permanent(
                        start + "the server's certificate is not trusted. Add its authority to"
                                + " the JVM's trust store, and check s3.endpoint. (" + e.getMessage() + ")",
                        e);
            }
            return StoreException.retryable(start + e.getMessage(), e);
        }
        String advice = advice(reply);
        StoreReply said = isNotImplemented(reply)
                ? StoreReply.NOT_IMPLEMENTED
                : reply.isThrottlingException() ? StoreReply.THROTTLED : StoreReply.OTHER;
        String detail = advice == null ? describe(reply) : advice + " (" + describe(reply) + ")";
        return new StoreException(start + detail, e, advice == null, said);
    }

    static boolean hasCode(RuntimeException e, String code) {
        return e instanceof S3Exception reply && code(reply).equals(code);
    }

    static boolean isNoSuchKey(RuntimeException e) {
        return hasCode(e, "NoSuchKey");
    }

    /** Whether the store no longer has a multipart upload, or one of its parts. */
    static boolean isUploadLost(StoreException e) {
        S3Exception reply = cause(e, S3Exception.class);
        return reply != null && (reply.statusCode() == 404 || code(reply).equals("InvalidPart"));
    }

    static boolean isPastTheEnd(RuntimeException e) {
        return e instanceof S3Exception reply && reply.statusCode() == 416;
    }

    static boolean isConditionFailed(RuntimeException e) {
        return (e instanceof S3Exception reply && reply.statusCode() == 412) || hasCode(e, "PreconditionFailed");
    }

    static boolean isNotImplemented(RuntimeException e) {
        AwsServiceException reply = cause(e, AwsServiceException.class);
        return reply != null && (reply.statusCode() == 501 || code(reply).equals("NotImplemented"));
    }

    static String code(AwsServiceException e) {
        AwsErrorDetails details = e.awsErrorDetails();
        return details == null ? "" : Objects.requireNonNullElse(details.errorCode(), "");
    }

    /** The cause and the fix, or null if waiting may help. */
    private static @Nullable String advice(AwsServiceException e) {
        String code = code(e);
        int status = e.statusCode();
        if (code.equals("NoSuchBucket")) {
            return "the bucket does not exist. Create it, or correct the URL.";
        }
        if (status == 507 || code.equals("QuotaExceeded")) {
            return "the store is full. Free some space or raise the quota.";
        }
        if (code.equals("InvalidObjectState") || code.equals("ObjectNotInActiveTierError")) {
            return "the object is archived. Restore it and copy it onto itself in the class STANDARD, then keep"
                    + " lifecycle rules and archive tiers away from _landfall/ and from schema catalogs.";
        }
        if (isNotImplemented(e)) {
            return "the store lacks a feature. Check s3.sse, s3.tags, s3.storage.class and s3.conditional.writes.";
        }
        if (PASSING_CODES.contains(code) || PASSING_STATUSES.contains(status) || e.isThrottlingException()) {
            return null;
        }
        if (status == 301 || code.equals("AuthorizationHeaderMalformed") || code.startsWith("IllegalLocation")) {
            return "the bucket is in another region. Set s3.region to " + bucketRegion(e) + ".";
        }
        if (code.equals("InvalidAccessKeyId") || code.equals("SignatureDoesNotMatch")) {
            return "access is denied, as the credentials are wrong. Check s3.access.key.id and s3.secret.access.key.";
        }
        if (status == 407) {
            return "the proxy denied access. Check the user and password in s3.proxy.url.";
        }
        if (status == 401 || status == 403 || code.equals("AccessDenied")) {
            return "access is denied. Check the credentials, their IAM policy, the bucket's policy and s3.sse.";
        }
        return status >= 300 && status < 500 ? "the request was refused. Check the URL and the s3.* settings." : null;
    }

    private static String bucketRegion(AwsServiceException e) {
        AwsErrorDetails details = e.awsErrorDetails();
        return details == null || details.sdkHttpResponse() == null
                ? "its region"
                : details.sdkHttpResponse()
                        .firstMatchingHeader("x-amz-bucket-region")
                        .orElse("its region");
    }

    private static String describe(AwsServiceException e) {
        AwsErrorDetails details = e.awsErrorDetails();
        String message = details == null || details.errorMessage() == null ? "" : ": " + details.errorMessage();
        return ("HTTP " + e.statusCode() + " " + code(e)).strip() + message;
    }
}
