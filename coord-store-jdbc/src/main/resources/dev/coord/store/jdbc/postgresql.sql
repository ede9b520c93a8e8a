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

-- Judges and applies a batch, with the same few statements whatever its size. The other arrays name a key by its place
-- in "keys". Each commit has five numbers in "shapes": the start and the end of its window, and where its expectations,
-- writes and events end in their arrays. A write with no content is a delete. The result is the time, and then for each
-- commit its revision (-1 for a conflict, -2 outside its window) and the end of the log.
CREATE OR REPLACE FUNCTION coord_commit(
  space bytea, channel text, floor_millis bigint, shapes bigint[], keys bytea[],
  expected_keys bigint[], expected_versions bigint[], written_keys bigint[], contents bytea[], payloads bytea[]
) RETURNS bigint[] LANGUAGE plpgsql
SET lock_timeout = '15s' SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET jit = off AS $$
DECLARE
  head coord_head%ROWTYPE;
  first_revision bigint;
  results bigint[];
  verdict bigint;
  versions bigint[];
  created bigint[];
  last_writes int[];
  event_numbers bigint[];
  event_revisions bigint[];
  k int;
  deletes boolean := false;
  puts boolean := false;
  expectations_done int := 0;
  writes_done int := 0;
  events_done int := 0;
BEGIN
  SELECT * INTO STRICT head FROM coord_head WHERE namespace = space FOR UPDATE;
  first_revision := head.revision;
  head.at_millis := greatest(head.at_millis, floor_millis, floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint);
  results := ARRAY[head.at_millis];
  versions := ARRAY(
    SELECT coalesce((SELECT r.revision FROM coord_record r WHERE r.namespace = space AND r.record_key = named), 0)
    FROM unnest(keys) AS named);
  FOR c IN 0 .. cardinality(shapes) - 1 BY 5 LOOP
    verdict := CASE WHEN head.at_millis >= shapes[c + 1] AND head.at_millis < shapes[c + 2] THEN 0 ELSE -2 END;
    FOR e IN expectations_done + 1 .. shapes[c + 3] LOOP
      IF versions[expected_keys[e]] <> expected_versions[e] THEN
        verdict := -1;
      END IF;
    END LOOP;
    IF verdict = 0 THEN
      head.revision := head.revision + 1;
      verdict := head.revision;
      FOR w IN writes_done + 1 .. shapes[c + 4] LOOP
        k := written_keys[w];
        last_writes[k] := w;
        IF contents[w] IS NULL THEN
          versions[k] := 0;
          deletes := true;
        ELSE
          IF versions[k] = 0 THEN
            created[k] := verdict;
          END IF;
          versions[k] := verdict;
          puts := true;
        END IF;
      END LOOP;
      FOR p IN events_done + 1 .. shapes[c + 5] LOOP
        head.last_seq := head.last_seq + 1;
        event_numbers[p] := head.last_seq;
        event_revisions[p] := verdict;
      END LOOP;
    END IF;
    results := results || verdict || head.last_seq;
    expectations_done := shapes[c + 3];
    writes_done := shapes[c + 4];
    events_done := shapes[c + 5];
  END LOOP;
  IF head.revision = first_revision THEN
    RETURN results;
  END IF;
  IF deletes THEN
    DELETE FROM coord_record WHERE namespace = space AND record_key = ANY (ARRAY(
      SELECT keys[i] FROM generate_subscripts(last_writes, 1) AS i WHERE last_writes[i] > 0 AND versions[i] = 0));
  END IF;
  IF puts THEN
    INSERT INTO coord_record AS r
    SELECT space, keys[i], contents[last_writes[i]], coalesce(created[i], 0), versions[i]
    FROM generate_subscripts(last_writes, 1) AS i WHERE last_writes[i] > 0 AND versions[i] > 0
    ON CONFLICT (namespace, record_key) DO UPDATE SET content = excluded.content, revision = excluded.revision,
      created_revision = greatest(r.created_revision, excluded.created_revision);
  END IF;
  INSERT INTO coord_event
  SELECT space, event_numbers[i], event_revisions[i], head.at_millis, payloads[i]
  FROM generate_subscripts(event_numbers, 1) AS i WHERE event_numbers[i] > 0;
  UPDATE coord_head SET revision = head.revision, last_seq = head.last_seq, at_millis = head.at_millis
  WHERE namespace = space;
  PERFORM pg_notify(channel, '');
  RETURN results;
END
$$;

CREATE TABLE IF NOT EXISTS coord_schema (version int PRIMARY KEY);

INSERT INTO coord_schema VALUES (1) ON CONFLICT DO NOTHING;
