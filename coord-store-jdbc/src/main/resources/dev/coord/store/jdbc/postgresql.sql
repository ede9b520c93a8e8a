-- coord's schema for PostgreSQL. Keys and values are UTF-8 bytes, so that no collation or encoding touches them.
CREATE TABLE IF NOT EXISTS coord_head (
  namespace bytea PRIMARY KEY,
  revision bigint NOT NULL,
  last_seq bigint NOT NULL,
  trimmed_through bigint NOT NULL,
  at_millis bigint NOT NULL
) WITH (fillfactor = 10);

CREATE TABLE IF NOT EXISTS coord_record (
  namespace bytea NOT NULL,
  record_key bytea NOT NULL,
  content bytea NOT NULL,
  created_revision bigint NOT NULL,
  revision bigint NOT NULL,
  PRIMARY KEY (namespace, record_key)
);

CREATE TABLE IF NOT EXISTS coord_event (
  namespace bytea NOT NULL,
  seq bigint NOT NULL,
  revision bigint NOT NULL,
  at_millis bigint NOT NULL,
  content bytea NOT NULL,
  PRIMARY KEY (namespace, seq)
);

-- Judges and applies a batch. Each commit has five numbers in "shapes": the start and the end of its window, and where
-- its expectations, writes and events end in the other arrays. A write with no content is a delete. The result is the
-- time, and then for each commit its revision (-1 for a conflict, -2 outside its window) and the end of the log.
CREATE OR REPLACE FUNCTION coord_commit(
  space bytea, channel text, floor_millis bigint, shapes bigint[],
  expected_keys bytea[], expected_versions bigint[], written_keys bytea[], contents bytea[], payloads bytea[]
) RETURNS bigint[] LANGUAGE plpgsql SET lock_timeout = '15s' SET enable_seqscan = off AS $$
DECLARE
  head coord_head%ROWTYPE;
  first_revision bigint;
  results bigint[];
  verdict bigint;
  expectations_done int := 0;
  writes_done int := 0;
  events_done int := 0;
BEGIN
  SELECT * INTO STRICT head FROM coord_head WHERE namespace = space FOR UPDATE;
  first_revision := head.revision;
  head.at_millis := greatest(head.at_millis, floor_millis, floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint);
  results := ARRAY[head.at_millis];
  FOR c IN 0 .. cardinality(shapes) - 1 BY 5 LOOP
    verdict := CASE WHEN head.at_millis >= shapes[c + 1] AND head.at_millis < shapes[c + 2] THEN 0 ELSE -2 END;
    IF EXISTS (
      SELECT FROM unnest(expected_keys[expectations_done + 1 : shapes[c + 3]],
                         expected_versions[expectations_done + 1 : shapes[c + 3]]) AS e (k, v)
      WHERE e.v <> coalesce((SELECT r.revision FROM coord_record r WHERE r.namespace = space AND r.record_key = e.k), 0)
    ) THEN
      verdict := -1;
    END IF;
    IF verdict = 0 THEN
      head.revision := head.revision + 1;
      verdict := head.revision;
      FOR w IN writes_done + 1 .. shapes[c + 4] LOOP
        IF contents[w] IS NULL THEN
          DELETE FROM coord_record WHERE namespace = space AND record_key = written_keys[w];
        ELSE
          INSERT INTO coord_record VALUES (space, written_keys[w], contents[w], head.revision, head.revision)
          ON CONFLICT (namespace, record_key) DO UPDATE SET content = excluded.content, revision = excluded.revision;
        END IF;
      END LOOP;
      FOR p IN events_done + 1 .. shapes[c + 5] LOOP
        head.last_seq := head.last_seq + 1;
        INSERT INTO coord_event VALUES (space, head.last_seq, head.revision, head.at_millis, payloads[p]);
      END LOOP;
    END IF;
    results := results || ARRAY[verdict, head.last_seq];
    expectations_done := shapes[c + 3];
    writes_done := shapes[c + 4];
    events_done := shapes[c + 5];
  END LOOP;
  IF head.revision > first_revision THEN
    UPDATE coord_head SET revision = head.revision, last_seq = head.last_seq, at_millis = head.at_millis
    WHERE namespace = space;
    PERFORM pg_notify(channel, '');
  END IF;
  RETURN results;
END
$$;

CREATE TABLE IF NOT EXISTS coord_schema (version int PRIMARY KEY);

INSERT INTO coord_schema VALUES (1) ON CONFLICT DO NOTHING;
