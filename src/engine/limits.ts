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
  /** How many of a project's folders, nearest first, are searched for `.env` files. */
  envFolders: 500,
  envFileBytes: MiB,
  /** Past this much of a session's text, a second thread scans it. */
  oneThreadBytes: 4 * MiB,

  artifactBytes: 256 * MiB,
  archiveDepth: 3,
  archiveInflatedBytes: GiB,
  archiveMembers: 100_000,
  /** Unpushed commits that travel. */
  codeCommits: 1000,

  bundleBytes: 4 * GiB,
  bundleMembers: 10_000,
  manifestBytes: 16 * MiB,
  memberPathBytes: 1024,
  /** Stops a small bundle from making millions of folders. */
  memberPathDepth: 32,
  markerBytes: 64 * KiB,
  /** A read from the store that yields nothing for this long is taken as not downloaded yet. */
  storeStallMs: 20 * SECOND,

  digestBytes: 16_000,
  /** The Digest's budget when a hook or an MCP result carries it. */
  injectedDigestBytes: 9000,
  /** What `search` holds to print, such as one whole turn. */
  searchResultBytes: 32 * MiB,
  /** Recent turns in a resumed session, at four bytes a token. */
  resumeTokens: 20_000,

  journalKeptMs: 14 * DAY,
  checkpointKeptMs: 90 * DAY,
  /** A file that is resumed as a checkpoint. */
  checkpointFileBytes: MiB,
  /** An older checkpoint is mentioned at session start, not injected. */
  checkpointRecentMs: 3 * DAY,
  /** A session that has had no turn holds the checkpoint that it was given for this long. */
  checkpointHeldMs: 600 * SECOND,
  /** A session start waits this long for a checkpoint to be built, then gives a reduced one. */
  checkpointBuildMs: 8 * SECOND,
  /** A session start waits this long for git to say how the repository has moved. */
  checkpointGitMs: 1500,
  /** A host is given this long to write what it has just told us of, and is taken as done after a pause this long. */
  hostWriteMs: 1500,
  hostQuietMs: 150,
  /** A hook waits this long for its payload. */
  hookInputMs: 600,
  /** A hook copies this much of a session to the journal itself; more is left to a detached process. */
  journalInlineBytes: 4 * MiB,

  readers: 100,
  /** How often one person can file the same content on a service: `<handle>`, `<handle>-2` and so on. */
  filings: 100,
  signedUrlMs: 300 * SECOND,
  serviceAnswerBytes: 4 * MiB,
  /** The first pause between retries. */
  serviceRetryMs: 250,
  /** An upload that was never confirmed is pruned after this long. */
  abandonedMs: DAY,
};

export type Limits = typeof LIMITS;
