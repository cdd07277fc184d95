/** Entry `n` takes a store from version `n` to `n + 1`. A released entry never changes: append another. */
export const MIGRATIONS: readonly string[] = [
  `
  -- Each body is JSON in the shape that the REST API gives; the columns are what is looked up or sorted by.
  -- An owner is the process that has an open run or campaign.
  CREATE TABLE runs (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    owner TEXT,
    campaign TEXT,
    summary TEXT NOT NULL,
    setup TEXT NOT NULL
  ) STRICT;
  CREATE INDEX runs_by_campaign ON runs (campaign, seq);

  -- A manual trial has no run.
  CREATE TABLE trials (seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, run TEXT REFERENCES runs (id), body TEXT NOT NULL) STRICT;
  CREATE INDEX trials_by_run ON trials (run, seq);

  CREATE TABLE refusals (seq INTEGER PRIMARY KEY, run TEXT NOT NULL REFERENCES runs (id), body TEXT NOT NULL) STRICT;
  CREATE INDEX refusals_by_run ON refusals (run, seq);

  CREATE TABLE campaigns (seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, owner TEXT, summary TEXT NOT NULL, plan TEXT NOT NULL) STRICT;

  -- One row for each finished run of a campaign; a cell is its place in the plan.
  CREATE TABLE results (campaign TEXT NOT NULL, cell INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (campaign, cell)) STRICT, WITHOUT ROWID;

  -- Requests that came with an Idempotency-Key. The status is null until the request has been answered.
  CREATE TABLE requests (key TEXT PRIMARY KEY, fingerprint TEXT NOT NULL, status INTEGER, response TEXT, at INTEGER NOT NULL) STRICT;
  CREATE INDEX requests_by_age ON requests (at);
  `,
];
