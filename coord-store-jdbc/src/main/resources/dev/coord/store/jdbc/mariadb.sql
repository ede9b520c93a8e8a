-- coord's schema for MariaDB and MySQL. Keys and values are UTF-8 bytes, so that no collation folds or pads them.
CREATE TABLE IF NOT EXISTS coord_head (
  namespace VARBINARY(255) PRIMARY KEY,
  revision BIGINT NOT NULL,
  last_seq BIGINT NOT NULL,
  trimmed_through BIGINT NOT NULL,
  at_millis BIGINT NOT NULL
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS coord_record (
  namespace VARBINARY(255) NOT NULL,
  record_key VARBINARY(2048) NOT NULL,
  content MEDIUMBLOB NOT NULL,
  created_revision BIGINT NOT NULL,
  revision BIGINT NOT NULL,
  PRIMARY KEY (namespace, record_key)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

CREATE TABLE IF NOT EXISTS coord_event (
  namespace VARBINARY(255) NOT NULL,
  seq BIGINT NOT NULL,
  revision BIGINT NOT NULL,
  at_millis BIGINT NOT NULL,
  content MEDIUMBLOB NOT NULL,
  PRIMARY KEY (namespace, seq)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS coord_schema (version INT PRIMARY KEY) ENGINE = InnoDB;

INSERT IGNORE INTO coord_schema VALUES (1);
