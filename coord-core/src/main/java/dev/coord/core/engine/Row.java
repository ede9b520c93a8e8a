package dev.coord.core.engine;

import dev.coord.core.json.Json;
import dev.coord.spi.store.Key;
import dev.coord.spi.store.StoredRecord;

/** The place of one record. */
public record Row<T>(Key key, Class<T> type) {
    private static final String OPENING = "{\"format\":" + StoreFormat.CURRENT + ",\"value\":";

    String encode(Object value) {
        return OPENING + Json.write(type.cast(value)) + "}";
    }

    T decode(StoredRecord record) {
        String text = record.value();
        return text.startsWith(OPENING) && text.endsWith("}")
                ? Json.read(text.substring(OPENING.length(), text.length() - 1), type, record.version())
                : Json.read(StoreFormat.parseStored(text, key).path("value"), type, record.version());
    }
}
