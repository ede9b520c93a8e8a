package dev.coord.core.engine;

import dev.coord.spi.store.Key;
import dev.coord.spi.store.StoredRecord;

/** The place of one record. */
public record Row<T>(Key key, Class<T> type) {
    String encode(Object value) {
        return "{\"format\":" + StoreFormat.CURRENT + ",\"value\":" + Json.write(type.cast(value)) + "}";
    }

    T decode(StoredRecord record) {
        return Json.read(Json.parseStored(record.value(), key).path("value"), type, record.version());
    }
}
