-- Rebuilds a table in DuckDB from the files that a change stream landed, with layout=landing or layout=snapshots.
--
--   SET VARIABLE folder = '/var/lib/landfall/lake/sales.orders';
--   .read rebuild.sql
--   FROM current_rows;
--
-- What it cannot rebuild exactly stops it with an error, and leaves no current_rows. See docs/loading.md.

DROP TABLE IF EXISTS current_rows;
DETACH DATABASE IF EXISTS rebuild;
ATTACH ':memory:' AS rebuild;
SET VARIABLE folder = rtrim(getvariable('folder'), '/');

CREATE MACRO rebuild.identifier(word) AS '"' || replace(word, '"', '""') || '"';
CREATE MACRO rebuild.literal(word) AS '''' || replace(word, '''', '''''') || '''';

-- DuckDB takes a path as a pattern.
CREATE MACRO rebuild.exactly(path) AS regexp_replace(path, '([\[*?])', '[\1]', 'g');

-- A log position as text that sorts: an LSN or SCN, a binlog's file:position, or SQL Server's LSN. Anything else is null.
CREATE MACRO rebuild.sortable(p) AS CASE
  WHEN p SIMILAR TO '\d+' THEN lpad(p, 20, '0')
  WHEN p SIMILAR TO '[^:]+\.\d+:\d+' THEN lpad(regexp_extract(p, '(\d+):', 1), 20, '0') || lpad(split_part(p, ':', 2), 20, '0')
  WHEN p SIMILAR TO '[0-9a-f]{8}:[0-9a-f]{8}:[0-9a-f]{4}' THEN p END;

-- Whether a change mask, in hex, has bit n.
CREATE MACRO rebuild.has_bit(mask, n) AS (('0x0' || reverse(mask)[n // 4 + 1])::INTEGER >> (n % 4)) & 1 = 1;

CREATE MACRO rebuild.whole_micros(value) AS if(regexp_matches(value, '\.\d{6}0*[1-9]'),
  error('A time in CSV has nanoseconds, which would be cut. Land the table as Parquet, or with types.nanos=text.'), value);


-- 1. Find the files. A data file counts once its .dfm is there. With layout=snapshots, only the newest load does.

CREATE TABLE rebuild.listing AS
SELECT *, regexp_extract(parse_filename(parse_dirpath(dfm)), '^snapshot=\d{8}T\d{6}Z$') AS load_folder,
       if(load_folder = '', parse_dirpath(dfm), parse_dirpath(parse_dirpath(dfm))) AS table_folder
FROM (SELECT file AS dfm, true AS is_change FROM glob(rebuild.exactly(getvariable('folder')) || '__ct/**/*.dfm')
      UNION ALL SELECT file, false FROM glob(rebuild.exactly(getvariable('folder')) || '/**/*.dfm'));

SET VARIABLE rebuild_dfms = (
  SELECT CASE
    WHEN count(*) = 0
    THEN error(concat('There is no .dfm file in ', getvariable('folder'), '. Set the variable folder to a table''s folder.'))
    WHEN bool_or(starts_with(parse_filename(dfm), '_'))
    THEN error('The folder has files of layout=partitioned. Land the table with layout=landing or layout=snapshots.')
    WHEN count(DISTINCT table_folder) > count(DISTINCT is_change) OR bool_or(
           parse_filename(table_folder) IN ('.', '..')
           OR parse_filename(table_folder) <> parse_filename(getvariable('folder')) || if(is_change, '__ct', '')
           OR parse_filename(dfm) NOT SIMILAR TO if(is_change, '\d{8}-\d{9}\.dfm', 'LOAD[0-9A-F]{8}\.dfm'))
    THEN error('The variable folder must end in a table''s own folder, such as sales.orders, with no __ct or snapshot=.')
    WHEN count(DISTINCT load_folder = '') > 1
    THEN error('The folder has files of both layout=landing and layout=snapshots. Move the older layout''s files away.')
    ELSE list(rebuild.exactly(dfm)) FILTER (load_folder = (SELECT max(load_folder) FROM rebuild.listing)) END
  FROM rebuild.listing);

CREATE TABLE rebuild.files AS
SELECT is_change, load_folder,
       parse_dirpath(dfm) || '/' || fileInfo.name || '.' || fileInfo.extension AS path,
       concat(nullif(load_folder, '') || '/', fileInfo.name, '.', fileInfo.extension) AS name,
       fileInfo.recordCount AS row_count,
       fileInfo.firstTransactionTimestamp AS first_time,
       fileInfo.lastTransactionTimestamp AS last_time,
       [taskInfo.sourceEndpoint, dataInfo.sourceSchema, dataInfo.sourceTable] AS source_table,
       dataInfo.tableVersion AS version,
       dataInfo.columns AS fields,
       list_transform(list_sort([{n: c.primaryKeyPos, name: c.name} FOR c IN dataInfo.columns IF c.primaryKeyPos > 0]),
                      lambda c: c.name) AS key,
       unnest(formatInfo), unnest(landfallInfo)
FROM read_json(getvariable('rebuild_dfms'), filename = 'dfm', hive_partitioning = false, format = 'unstructured', columns = {
  taskInfo: 'STRUCT(sourceEndpoint VARCHAR)',
  fileInfo: 'STRUCT(name VARCHAR, extension VARCHAR, recordCount BIGINT,
                    firstTransactionTimestamp TIMESTAMP, lastTransactionTimestamp TIMESTAMP)',
  formatInfo: 'STRUCT(format VARCHAR, options STRUCT(fieldDelimiter VARCHAR, recordDelimiter VARCHAR, nullValue VARCHAR,
                                                     quoteChar VARCHAR, escapeChar VARCHAR))',
  dataInfo: 'STRUCT(sourceSchema VARCHAR, sourceTable VARCHAR, tableVersion INTEGER, "columns" STRUCT(
                    ordinal INTEGER, name VARCHAR, type VARCHAR, "precision" INTEGER, scale INTEGER, primaryKeyPos INTEGER)[])',
  landfallInfo: 'STRUCT(formatVersion INTEGER, previous VARCHAR, snapshot VARCHAR, lastSnapshotRow BOOLEAN,
                        unavailableColumns VARCHAR[], operations STRUCT("DELETE" BIGINT, "TRUNCATE" BIGINT), sources STRUCT(
                        topic VARCHAR, "partition" INTEGER, generation BIGINT, firstOffset BIGINT, lastOffset BIGINT)[])'})
JOIN rebuild.listing USING (dfm);

CREATE TABLE rebuild.files_checked AS
SELECT CASE
  WHEN formatVersion IS NULL THEN error(path || ' has no landfallInfo in its .dfm. Land the table with dfm.extensions=true.')
  WHEN formatVersion > 1 THEN error(path || ' is from a newer Landfall. Use the script of that release.')
  WHEN starts_with(previous, load_folder) AND (is_change, previous) NOT IN (SELECT is_change, name FROM rebuild.files)
  THEN error('The file ' || previous || ' is missing before ' || path || '. Put it back with its .dfm.')
  WHEN load_folder <> '' AND NOT EXISTS (FROM rebuild.files WHERE NOT is_change)
  THEN error('The load files of ' || load_folder || ' are missing. Put them back with their .dfm files.')
  END AS passed
FROM rebuild.files;


-- 2. With layout=landing, find the newest snapshot, and where it ends in each Kafka partition.

CREATE TABLE rebuild.ranges AS
SELECT path, is_change, snapshot, s.topic, s."partition" AS kafka_partition,
       [s.generation, s.firstOffset] AS first_offset, [s.generation, s.lastOffset] AS last_offset
FROM rebuild.files, unnest(sources) AS sources(s);

-- A merged table has a snapshot from each of its sources, and none replaces another.
CREATE TABLE rebuild.landing AS
SELECT any_value(load_folder) <> '' AS has_load_folders,
       count(DISTINCT source_table) FILTER (row_count > coalesce(operations."DELETE", 0)) > 1
         OR bool_or(contains(key::VARCHAR, '__dbz__'))
         OR (SELECT count(DISTINCT topic) > 1 FROM rebuild.ranges) AS is_merged
FROM rebuild.files;

CREATE TABLE rebuild.snapshots AS
SELECT snapshot, rebuild.sortable(snapshot) AS log_position, min(first_time) AS began, max(last_time) AS ended,
       count(*) FILTER (lastSnapshotRow) AS last_rows
FROM rebuild.files WHERE NOT is_change GROUP BY snapshot;

-- This has no row if snapshots cannot be told apart. All load files must then be one snapshot, which step 4 checks.
-- Load files that give no position may be a part of the newest snapshot, unless they ended before it.
CREATE TABLE rebuild.newest AS
SELECT n.* REPLACE (
  -- After a restore the log's positions start again, and no longer order anything.
  if(n.log_position = (SELECT max(log_position) FROM rebuild.snapshots), n.log_position, NULL) AS log_position)
FROM (FROM rebuild.snapshots ORDER BY began DESC, log_position DESC LIMIT 1) n, rebuild.landing
WHERE n.snapshot IS NOT NULL AND NOT has_load_folders AND NOT is_merged AND NOT EXISTS (
  FROM rebuild.snapshots o WHERE o.snapshot IS NULL AND (o.ended >= n.began OR o.last_rows = 0 OR n.last_rows = 0));

CREATE TABLE rebuild.newest_ends AS
SELECT kafka_partition, max(last_offset) AS end_offset FROM rebuild.ranges JOIN rebuild.newest USING (snapshot) GROUP BY ALL;

CREATE TABLE rebuild.used AS
FROM rebuild.files f
WHERE NOT EXISTS (FROM rebuild.newest) OR f.snapshot IN (SELECT snapshot FROM rebuild.newest) OR f.path IN (
  SELECT path FROM rebuild.ranges LEFT JOIN rebuild.newest_ends USING (kafka_partition)
  WHERE is_change AND coalesce(last_offset > end_offset, true));

CREATE MACRO rebuild.sql_type(field) AS CASE field.type
  WHEN 'NUMERIC' THEN printf('DECIMAL(%d, %d)', field."precision", field.scale)
  WHEN 'REAL4' THEN 'FLOAT' WHEN 'REAL8' THEN 'DOUBLE' WHEN 'BYTES' THEN 'BLOB' WHEN 'CLOB' THEN 'JSON' ELSE field.type END;

CREATE TABLE rebuild.fields AS
SELECT path, version, {is_change: is_change, last_time: last_time, version: version} AS recency,
       c.name, rebuild.sql_type(c) AS type, c.primaryKeyPos > 0 AS is_key
FROM rebuild.used, unnest(fields) AS fields(c);

-- A column whose type changed gets that of its newest row. But text holds anything, and an inferred column that has widened
-- to a double stays one, though a lagging partition's older row widened it.
CREATE TABLE rebuild.retyped AS
SELECT name, CASE WHEN bool_or(type IN ('STRING', 'JSON')) THEN 'STRING'
                  WHEN arg_max(type, version) = 'DOUBLE' THEN 'DOUBLE'
                  ELSE arg_max(type, recency) END AS new_type,
       bool_or(is_key) AND bool_or(type NOT SIMILAR TO 'INT\d|DECIMAL.*') AS breaks_key
FROM rebuild.fields GROUP BY name HAVING count(DISTINCT type) > 1;

-- A truncate names no key, so a file of nothing but truncates, or an empty load, may have none.
CREATE TABLE rebuild.keys AS SELECT DISTINCT key FROM rebuild.used WHERE key <> [] OR row_count > coalesce(operations."TRUNCATE", 0);

CREATE TABLE rebuild.used_checked AS
SELECT CASE
  WHEN format NOT IN ('delimited', 'parquet') THEN error(path || ' is ' || format || '. Land the table as CSV or Parquet.')
  WHEN options.recordDelimiter NOT IN (e'\n', e'\r\n') THEN error(path || ' has a csv.record.delimiter that DuckDB cannot read.')
  WHEN (SELECT count(*) > 1 FROM rebuild.keys) OR EXISTS (FROM rebuild.retyped WHERE breaks_key)
  THEN error('The table''s primary key has changed, or its type has. Take a new snapshot.')
  WHEN EXISTS (FROM rebuild.keys WHERE key = []) THEN error('The table has no primary key. Name one in table.primary.key.')
  WHEN EXISTS (FROM rebuild.fields WHERE starts_with(lower(name), 'lf__'))
  THEN error('Columns that begin with lf__ are the script''s own. Rename them before they land.')
  WHEN (SELECT count(DISTINCT name) > count(DISTINCT lower(name)) FROM rebuild.fields)
  THEN error('Two columns differ only in case, which DuckDB cannot tell apart. If one was renamed, take a new snapshot.')
  WHEN is_change AND NOT list_has_all([c.name FOR c IN fields], ['header__change_seq', 'header__change_oper'])
  THEN error(path || ' lacks a header column. Put change_seq and change_oper in changes.header.columns.')
  WHEN unavailableColumns <> [] AND 'header__change_mask' NOT IN [c.name FOR c IN fields]
  THEN error(path || ' has unavailable values, and no mask that says which. Put change_mask in changes.header.columns.')
  END AS passed
FROM rebuild.used;


-- 3. Read the rows. CSV gets the types of its own .dfm, unless a column is to be text.

CREATE MACRO rebuild.from_text(value, field, texts) AS CASE
  WHEN list_contains(texts, field.name) THEN value
  WHEN field.type = 'BYTES' THEN 'unhex(' || value || ')'
  WHEN field.type IN ('TIME', 'DATETIME') THEN 'rebuild.whole_micros(' || value || ')::' || field.type
  ELSE value || '::' || rebuild.sql_type(field) END;

-- DuckDB's parallel reader loses its place in text that has line breaks.
CREATE MACRO rebuild.csv_query(paths, fields, options, texts) AS printf(
  'SELECT lf__path, %s FROM read_csv([%s], filename = ''lf__path'', hive_partitioning = false, columns = {%s},
     auto_detect = false, header = true, delim = %s, new_line = %s, quote = %s, escape = %s, nullstr = %s,
     allow_quoted_nulls = false, parallel = false, max_line_size = 32000000, buffer_size = 32000000)',
  array_to_string([rebuild.from_text(rebuild.identifier(c.name), c, texts) || ' AS ' || rebuild.identifier(c.name) FOR c IN fields], ', '),
  paths,
  array_to_string([rebuild.literal(c.name) || ': ''VARCHAR''' FOR c IN fields], ', '),
  rebuild.literal(options.fieldDelimiter), if(options.recordDelimiter = e'\n', '''\n''', '''\r\n'''),
  rebuild.literal(options.quoteChar), rebuild.literal(options.escapeChar), rebuild.literal(options.nullValue));

-- A value is unfit if it does not come back from its column's new type. That matters only if the row still has it at the end.
CREATE TABLE rebuild.conversions AS
SELECT path, list(type ORDER BY name) AS old_types,
       'REPLACE (' || string_agg(printf('%s AS %s', converted, quoted), ', ' ORDER BY name) || ')' AS replacements,
       string_agg(printf('if(try_cast(%s AS %s) IS DISTINCT FROM %s, %s, NULL)', converted, type, quoted, rebuild.literal(name)),
                  ', ' ORDER BY name) FILTER (new_type <> 'STRING') AS unfit
FROM (SELECT *, rebuild.identifier(name) AS quoted, printf('try_cast(%s AS %s)', quoted, new_type) AS converted
      FROM rebuild.fields JOIN rebuild.retyped USING (name) WHERE type <> new_type)
GROUP BY path;

SET VARIABLE rebuild_reading = (
  SELECT string_agg(concat('SELECT * ', replacements, ', [', unfit, ']::VARCHAR[] AS lf__unfit FROM (', if(format = 'parquet',
           printf('FROM read_parquet([%s], filename = ''lf__path'', hive_partitioning = false, union_by_name = true)', paths),
           rebuild.csv_query(paths, csv_fields, options, texts)), ')'), ' UNION ALL BY NAME ')
  FROM (SELECT format, options, old_types, replacements, unfit, if(format = 'parquet', NULL, fields) AS csv_fields,
               string_agg(rebuild.literal(rebuild.exactly(path)), ', ') AS paths
        FROM rebuild.used LEFT JOIN rebuild.conversions USING (path) GROUP BY ALL),
       (SELECT list(name) AS texts FROM rebuild.retyped WHERE new_type = 'STRING'));

SET VARIABLE rebuild_key = (
  SELECT array_to_string([rebuild.identifier(c) || '::VARCHAR' FOR c IN key], ', ') FROM rebuild.keys);

CREATE TABLE rebuild.landed AS
FROM query('SELECT *, row_number() OVER () AS lf__id, [' || coalesce(getvariable('rebuild_key'), '') || ']::VARCHAR[] AS lf__key FROM (' || getvariable('rebuild_reading') || '
  UNION ALL BY NAME SELECT NULL::VARCHAR AS header__change_seq, NULL::VARCHAR AS header__change_oper, NULL::BLOB AS header__change_mask,
                           NULL::VARCHAR AS header__stream_position, NULL::TIMESTAMP AS header__timestamp WHERE false)');

-- All that is known of each row, but for its values. A sequence number is a time, a Kafka partition and an offset.
CREATE TABLE rebuild.events AS
SELECT row_id, f.path, is_change, row_key, coalesce(seq, '') AS seq, coalesce(op, 'I') AS op,
       coalesce(stamp, strptime(left(seq, 16) || '0', '%Y%m%d%H%M%S%g')) AS commit_time,
       r.kafka_partition, [generation, right(seq, 14)::BIGINT] AS kafka_offset,
       rebuild.sortable(stream_position) AS log_position,
       [c.name FOR c IN gaps IF NOT rebuild.has_bit(hex(mask), c.ordinal - 1)] AS unavailable
FROM (SELECT lf__id AS row_id, lf__path AS path, lf__key AS row_key, header__change_seq AS seq, header__change_oper AS op,
             header__change_mask AS mask, header__stream_position AS stream_position, header__timestamp::TIMESTAMP AS stamp
      FROM rebuild.landed) l
JOIN (SELECT path, is_change, [c FOR c IN fields IF list_contains(unavailableColumns, c.name)] AS gaps FROM rebuild.used) f USING (path)
LEFT JOIN (SELECT path, kafka_partition, max(first_offset[1]) AS generation FROM rebuild.ranges GROUP BY ALL) r
       ON r.path = l.path AND r.kafka_partition = substr(seq, 17, 5)::INTEGER;

CREATE TABLE rebuild.counts_checked AS
SELECT CASE WHEN row_count <> coalesce(n, 0) THEN error(printf(
  '%s has %d rows, and its .dfm says %d. It is damaged, or was landed with csv.header=none.', path, coalesce(n, 0), row_count)) END AS passed
FROM rebuild.used LEFT JOIN (SELECT path, count(*) AS n FROM rebuild.events GROUP BY path) USING (path);


-- 4. Keep what follows the snapshot and the last truncate.

-- Offsets place a change, unless its partition has no row of the snapshot. A PostgreSQL transaction that was open at the
-- snapshot has a lower LSN, and commits later.
CREATE TABLE rebuild.since_snapshot AS
SELECT e.* FROM rebuild.events e LEFT JOIN rebuild.newest_ends USING (kafka_partition) LEFT JOIN rebuild.newest n ON true
WHERE op <> 'B' AND CASE
  WHEN NOT is_change OR n.snapshot IS NULL THEN true
  WHEN end_offset IS NOT NULL THEN kafka_offset > end_offset
  WHEN e.log_position >= n.log_position THEN true
  WHEN e.log_position < n.log_position THEN n.snapshot SIMILAR TO '\d+' AND commit_time > began
  WHEN commit_time > began THEN true
  ELSE error('No log position says whether a change in ' || path || ' follows the snapshot. Land the table with layout=snapshots.') END;

CREATE TABLE rebuild.snapshot_checked AS
WITH loaded AS (FROM rebuild.events WHERE NOT is_change),
     load_ranges AS (FROM rebuild.ranges WHERE NOT is_change),
     repeated AS (SELECT row_key FROM loaded GROUP BY row_key HAVING count(*) > 1)
SELECT CASE
  WHEN EXISTS (FROM load_ranges JOIN rebuild.newest_ends USING (kafka_partition) WHERE last_offset > end_offset)
  THEN error('An older snapshot follows the newest in Kafka. If records are landing again, wait. Otherwise take a new snapshot.')
  -- A producer's retry repeats a row as it was.
  WHEN EXISTS (FROM repeated) AND NOT is_one_snapshot OR EXISTS (
         SELECT lf__key FROM (SELECT DISTINCT * EXCLUDE (lf__path, lf__id) FROM rebuild.landed
                              WHERE lf__id IN (SELECT row_id FROM loaded SEMI JOIN repeated USING (row_key)))
         GROUP BY lf__key HAVING count(*) > 1)
  THEN error('A key is twice in the load files. Either the key is not unique, or there are two snapshots: see docs/loading.md.')
  WHEN NOT is_one_snapshot AND NOT is_merged AND (
         (SELECT count(snapshot) > 1 OR sum(last_rows) > 1 FROM rebuild.snapshots)
         OR EXISTS (FROM rebuild.ranges c JOIN load_ranges l USING (kafka_partition) WHERE c.is_change AND c.first_offset < l.last_offset))
  THEN error('The table was loaded again, and no log position tells its snapshots apart. Land it with layout=snapshots.')
  WHEN is_merged AND EXISTS (
         FROM rebuild.events c JOIN loaded l USING (row_key)
         JOIN (SELECT path, kafka_partition, min(first_offset) AS first_offset FROM load_ranges GROUP BY ALL) r
           ON r.path = l.path AND r.kafka_partition = c.kafka_partition
         WHERE c.kafka_offset < r.first_offset)
  THEN error('A source of this merged table was loaded again. Land each source as a table of its own.')
  WHEN is_merged AND EXISTS (FROM rebuild.events WHERE op = 'T')
  THEN error('A source of this merged table was truncated. Land each source as a table of its own.')
  WHEN is_reload AND NOT EXISTS (FROM rebuild.used WHERE lastSnapshotRow) AND NOT EXISTS (FROM rebuild.since_snapshot WHERE is_change)
       AND must_be_whole
  THEN error('The newest snapshot has not ended. Wait for it, or take it as it is with SET VARIABLE partial_table = true.')
  WHEN NOT EXISTS (FROM rebuild.snapshots) AND NOT EXISTS (FROM rebuild.events WHERE op = 'T') AND must_be_whole
       AND EXISTS (SELECT topic FROM rebuild.ranges GROUP BY topic, kafka_partition HAVING min(first_offset[2]) > 0)
  THEN error('There are no load files, though the topic had records before the changes. Put the files back, or if the table '
             || 'never had any, SET VARIABLE partial_table = true.')
  END AS passed
FROM (SELECT is_merged, getvariable('partial_table') IS DISTINCT FROM true AS must_be_whole,
             has_load_folders OR EXISTS (FROM rebuild.newest) AS is_one_snapshot,
             if(has_load_folders, EXISTS (FROM rebuild.files WHERE NOT is_change AND NOT starts_with(previous, load_folder)),
                EXISTS (FROM rebuild.newest) AND (SELECT count(*) > 1 FROM rebuild.snapshots)) AS is_reload
      FROM rebuild.landing);

-- One partition is in order by itself. Across partitions only the log's position orders a truncate: times are too coarse.
CREATE VIEW rebuild.ordered AS
SELECT *, if((SELECT count(DISTINCT kafka_partition) > 1 FROM rebuild.since_snapshot), log_position, seq) AS place
FROM rebuild.since_snapshot;

CREATE TABLE rebuild.since_truncate AS
SELECT e.* FROM rebuild.ordered e
LEFT JOIN (FROM rebuild.ordered WHERE op = 'T' ORDER BY place DESC NULLS FIRST LIMIT 1) t ON true
WHERE CASE
  WHEN t.op IS NULL THEN true
  WHEN NOT e.is_change THEN false
  WHEN e.op = 'T' AND e.place = t.place THEN false
  WHEN e.place > t.place AND (e.place = e.seq OR e.commit_time >= t.commit_time - INTERVAL 1 MINUTE) THEN true
  WHEN e.place < t.place AND (e.place = e.seq OR e.commit_time <= t.commit_time + INTERVAL 1 MINUTE) THEN false
  ELSE error('No log position orders ' || e.path || ' against a truncate. Take a new snapshot, or use one Kafka partition.') END;

-- A key moves to another partition when the topic gains some, or when the key's type changes. The log then orders its changes.
CREATE TABLE rebuild.kept AS
WITH moved AS (
  SELECT row_key, bool_and(log_position IS NOT NULL) AS has_positions,
         count(DISTINCT (commit_time, kafka_partition)) = count(DISTINCT commit_time) AS has_times
  FROM rebuild.since_truncate WHERE is_change GROUP BY row_key HAVING count(DISTINCT kafka_partition) > 1)
SELECT e.*, CASE
  WHEN moved.row_key IS NULL OR NOT is_change THEN seq
  WHEN has_positions THEN log_position || seq
  WHEN has_times THEN seq
  ELSE error('A key has changes in two Kafka partitions, and nothing orders them. Take a new snapshot.') END AS turn
FROM rebuild.since_truncate e LEFT JOIN moved USING (row_key);

CREATE TABLE rebuild.last_events AS
FROM (SELECT DISTINCT ON (row_key) * FROM rebuild.kept ORDER BY row_key, turn DESC) WHERE op <> 'D';


-- 5. Choose the columns. A partition may lag behind a DDL, so a column goes only if one partition shows it dropped: that
-- partition had the column, its last row lacks it, and no row that has it is later.

CREATE TABLE rebuild.table_columns AS
WITH parts AS (
  SELECT path, kafka_partition, max(seq) AS seq, max(commit_time) AS commit_time FROM rebuild.since_snapshot WHERE is_change GROUP BY ALL
  UNION ALL SELECT path, NULL, '', '-infinity' FROM rebuild.used WHERE NOT is_change
), versioned AS (
  SELECT parts.*, version, [c.name FOR c IN fields IF c.name NOT SIMILAR TO
           'header__(change_seq|change_oper|change_mask|stream_position|operation|transaction_id|timestamp)'] AS names
  FROM parts JOIN rebuild.used USING (path)
), last_parts AS (
  SELECT DISTINCT ON (kafka_partition) * FROM versioned WHERE kafka_partition IS NOT NULL ORDER BY kafka_partition, seq DESC
), seen AS (
  SELECT name, arg_max(list_position(names, name), (commit_time, version)) AS ordinal, min(version) AS first_version,
         max(commit_time) AS last_time, list(DISTINCT kafka_partition) AS partitions, bool_or(seq = '') AS is_loaded
  FROM versioned, unnest(names) AS names(name) GROUP BY name
)
SELECT name, rebuild.identifier(name) AS quoted, ordinal FROM seen, rebuild.landing
WHERE is_merged OR NOT EXISTS (
  FROM last_parts p WHERE (is_loaded OR list_contains(partitions, p.kafka_partition))
    AND NOT list_contains(p.names, name) AND p.commit_time >= last_time AND p.version > first_version);


-- 6. Fill in the values that Debezium left out as unchanged. Each is the newest one in the row's history.

-- An insert begins a new life of its key. A change of key is a delete and an insert at one position, and joins two lives.
CREATE TABLE rebuild.sources AS
WITH RECURSIVE wanted AS (
  SELECT row_id, row_key, name FROM rebuild.last_events, unnest(unavailable) AS unavailable(name)
  WHERE name IN (SELECT name FROM rebuild.table_columns)
), lives AS (
  SELECT *, {row_key: row_key, n: count(*) FILTER (op = 'I') OVER (PARTITION BY row_key ORDER BY turn)} AS life
  FROM rebuild.kept WHERE EXISTS (FROM wanted)
), moves AS (
  SELECT i.life AS new_life, arg_min(d.life, d.turn) AS old_life
  FROM lives i JOIN lives d USING (log_position) WHERE i.op = 'I' AND i.unavailable <> [] AND d.op = 'D'
  GROUP BY i.life HAVING count(DISTINCT d.row_key) = 1
), history(row_id, life, passed) AS (
  SELECT row_id, life, [life] FROM lives WHERE row_id IN (SELECT row_id FROM wanted)
  UNION ALL
  SELECT row_id, old_life, list_append(passed, old_life) FROM history JOIN moves ON life = new_life WHERE NOT list_contains(passed, old_life)
)
SELECT w.row_id, name, coalesce(
         arg_max(e.row_id, (-len(passed), e.turn)) FILTER (e.op <> 'D' AND NOT list_contains(e.unavailable, name)),
         error('A row has no earlier value for its unavailable ' || name || '. Take a new snapshot.')) AS source_id
FROM wanted w JOIN history USING (row_id) JOIN lives e USING (life) GROUP BY w.row_id, name;

CREATE TABLE rebuild.values_checked AS
SELECT error('A value of ' || name || ' does not fit the column''s new type. Take a new snapshot.') AS passed
FROM (SELECT lf__id, unnest(lf__unfit) AS name FROM rebuild.landed) SEMI JOIN rebuild.table_columns USING (name)
WHERE lf__id IN (SELECT row_id FROM rebuild.last_events) OR (lf__id, name) IN (SELECT source_id, name FROM rebuild.sources);

SET VARIABLE rebuild_result = (
  SELECT 'SELECT ' || string_agg(if(name IN (SELECT name FROM rebuild.sources), printf(
           '(SELECT lf__old.%s FROM rebuild.landed lf__old WHERE lf__old.lf__id = coalesce(
               (SELECT source_id FROM rebuild.sources WHERE row_id = lf__new.lf__id AND name = %s), lf__new.lf__id))',
           quoted, rebuild.literal(name)), quoted) || ' AS ' || quoted, ', ' ORDER BY ordinal, name)
      || ' FROM rebuild.landed lf__new WHERE lf__id IN (SELECT row_id FROM rebuild.last_events)'
  FROM rebuild.table_columns);

-- DuckDB's shell goes on after an error. A check that failed has made no table, and so this fails too.
CREATE TABLE current_rows AS FROM query(getvariable('rebuild_result'))
WHERE EXISTS (FROM rebuild.files_checked UNION FROM rebuild.used_checked UNION FROM rebuild.counts_checked
              UNION FROM rebuild.snapshot_checked UNION FROM rebuild.values_checked);

RESET VARIABLE rebuild_dfms;
RESET VARIABLE rebuild_reading;
RESET VARIABLE rebuild_key;
RESET VARIABLE rebuild_result;
DETACH rebuild;
