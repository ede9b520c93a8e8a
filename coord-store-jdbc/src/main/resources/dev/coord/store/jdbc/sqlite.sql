-- coord's schema for SQLite. Keys and values are UTF-8 bytes.
CREATE TABLE IF NOT EXISTS coord_head (
  namespace BLOB PRIMARY KEY,
  revision INTEGER NOT NULL,
  last_seq INTEGER NOT NULL,
  trimmed_through INTEGER NOT NULL,
  at_millis INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS coord_record (
  namespace BLOB NOT NULL,
  record_key BLOB NOT NULL,
  content BLOB NOT NULL,
  created_revision INTEGER NOT NULL,
  revision INTEGER NOT NULL,
  PRIMARY KEY (namespace, record_key)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS coord_event (
  namespace BLOB NOT NULL,
  seq INTEGER NOT NULL,
  revision INTEGER NOT NULL,
  at_millis INTEGER NOT NULL,
  content BLOB NOT NULL,
  PRIMARY KEY (namespace, seq)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS coord_schema (version INTEGER PRIMARY KEY);

INSERT OR IGNORE INTO coord_schema VALUES (1);
