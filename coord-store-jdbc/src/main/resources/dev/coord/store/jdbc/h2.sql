-- coord's schema for H2. Keys and values are UTF-8 bytes.
CREATE TABLE IF NOT EXISTS coord_head (
  namespace VARBINARY(255) PRIMARY KEY,
  revision BIGINT NOT NULL,
  last_seq BIGINT NOT NULL,
  trimmed_through BIGINT NOT NULL,
  at_millis BIGINT NOT NULL
);

CREATE TABLE IF NOT EXISTS coord_record (
  namespace VARBINARY(255) NOT NULL,
  record_key VARBINARY(2048) NOT NULL,
  content VARBINARY NOT NULL,
  created_revision BIGINT NOT NULL,
  revision BIGINT NOT NULL,
  PRIMARY KEY (namespace, record_key)
);

CREATE TABLE IF NOT EXISTS coord_event (
  namespace VARBINARY(255) NOT NULL,
  seq BIGINT NOT NULL,
  revision BIGINT NOT NULL,
  at_millis BIGINT NOT NULL,
  content VARBINARY NOT NULL,
  PRIMARY KEY (namespace, seq)
);

CREATE TABLE IF NOT EXISTS coord_schema (version INT PRIMARY KEY);

MERGE INTO coord_schema VALUES (1);
