const KiB = 1024;
const MiB = 1024 * KiB;
const GiB = 1024 * MiB;
const SECOND = 1000;
const DAY = 24 * 3600 * SECOND;

/** Every limit. Code reads them from `Context.limits`, so that tests can pass smaller ones. */
export const LIMITS = {
  sessionBytes: 4 * GiB,
  recordBytes: 64 * MiB,
  recordDepth: 256,
  /** A session counts as recent, when none is named, for this long after its last write. */
  recentSessionMs: DAY,
  noteBytes: 64 * KiB,

  artifactBytes: 256 * MiB,
  archiveDepth: 3,
  archiveInflatedBytes: GiB,

  bundleBytes: 4 * GiB,
  bundleMembers: 10_000,
  manifestBytes: 16 * MiB,
  memberPathBytes: 1024,
  markerBytes: 64 * KiB,
  /** A read from the store that yields nothing for this long is taken as not downloaded yet. */
  storeStallMs: 20 * SECOND,

  digestBytes: 16_000,
  /** The Digest's budget when a hook or an MCP result carries it. */
  injectedDigestBytes: 9000,
  /** Recent turns in a resumed session, at four bytes a token. */
  resumeTokens: 20_000,

  journalKeptMs: 14 * DAY,
  checkpointKeptMs: 90 * DAY,
  /** An older checkpoint is mentioned at session start, not injected. */
  checkpointRecentMs: 3 * DAY,
};

export type Limits = typeof LIMITS;
