package dev.landfall.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.store.s3.S3Settings;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "' S3://lake/a b// ', lake/a b",
        "s3://lake/, lake",
        "file:///data/a%20b+c/, /data/a b+c",
        "/data/50%/, /data/50%"
    })
    void aUrlGivesItsLocation(String url, String location) {
        try (ObjectStore store = Stores.open(url, Map.of())) {
            assertThat(store.location()).isEqualTo(location);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'', is empty",
        "lake, is a relative path",
        "file://data/lake, needs three slashes",
        "s3://, is no bucket name",
        "s3://lake/a//b, Remove that part",
        "s3://me:hunter2@lake, holds no credentials",
        "s3a://lake, Use s3://bucket/prefix",
        "http://127.0.0.1/lake, Put it in s3.endpoint"
    })
    void aBadUrlIsExplained(String url, String text) {
        assertThatThrownBy(() -> Stores.checkUrl(url))
                .hasMessageContaining(text)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "s3.sse, kms, 'Use one of none, AES256'",
        "s3.region, eu west, such as eu-west-1",
        "s3.endpoint, store:9000, Use https://host",
        "s3.endpoint, http://me:hunter2@127.0.0.1, holds credentials",
        "s3.proxy.url, socks://me:hunter2@127.0.0.1, Use http://host:port",
        "s3.tags, team, Write key=value",
        "s3.tags, 'a=1,a=2', given twice",
        "s3.secret.access.key, hunter2, needs s3.access.key.id",
        "s3.role.external.id, hunter2, needs s3.role.arn",
        "s3.sse.kms.key.id, alias/lake, Set s3.sse=aws:kms"
    })
    void aBadSettingIsExplained(String key, String value, String text) {
        assertThatThrownBy(() -> S3Settings.of(Map.of(key, value)))
                .hasMessageContainingAll(key, text)
                .hasMessageNotContaining("hunter2");
    }
}
