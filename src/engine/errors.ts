const RESEND = "Nothing was unpacked. Ask the sender to hand it off again.";
const unsafe = { exit: 4, remedy: `${RESEND} Someone else may have changed it in the store.` } as const;

/** Every failure: its stable code, its exit code and what to do about it. */
export const FAILURES = {
  bug: { exit: 1, remedy: "This is a fault in overtoyou. Please report it with the command that you ran." },

  usage: { exit: 2, remedy: "Run the command with --help." },
  "file-not-found": { exit: 2, remedy: "Check the path." },
  "file-system": {
    exit: 2,
    remedy: "Check the free space and the permissions there, then run the same command again.",
  },
  "bad-settings": { exit: 2, remedy: "Correct the file, or delete it and run `overtoyou init`." },
  "past-limit": { exit: 2, remedy: "Leave the largest part out, or send it another way." },
  interrupted: { exit: 2, remedy: "Run the same command again." },
  "session-ambiguous": { exit: 2, remedy: "Name one with --session ID." },
  "session-not-understood": {
    exit: 2,
    remedy: "Check that this is a session file. If it is, its host may have a new format: upgrade overtoyou.",
  },
  "host-unavailable": { exit: 2, remedy: "Install that host and put its command on the PATH." },
  "changed-since-dry-run": {
    exit: 2,
    remedy: "Nothing was sent. Run the dry run again and use the command that it prints.",
  },
  "bad-name": { exit: 2, remedy: "Rename the file so that every system can hold it, or leave it out." },
  "bad-handle": { exit: 2, remedy: "Paste the line that the sender gave you, or see `overtoyou list`." },
  "output-not-empty": { exit: 2, remedy: "Choose a new or empty folder for --out." },
  "newer-format": { exit: 2, remedy: "Upgrade overtoyou, then run the same command again." },
  "unknown-reader": { exit: 2, remedy: "Ask them to run `overtoyou init` with this store, or pass their age1... key." },
  "key-changed": { exit: 2, remedy: "Nothing was sent. Confirm the fingerprint with them, then add --accept-key." },
  "git-failed": { exit: 2, remedy: "Mend the repository, or go on without code." },
  "cannot-apply": {
    exit: 2,
    remedy: "Nothing was changed. Mend the checkout as described, then run the same command again.",
  },
  "needs-trust": { exit: 2, remedy: "Nothing was changed. Read those changes, then name each file with --trust PATH." },
  "bad-host-settings": { exit: 2, remedy: "Nothing was changed. Correct that file, then run the same command again." },
  "needs-approval": { exit: 2, remedy: "Nothing was changed. Run it in a terminal, or add --yes." },
  "bad-plan": { exit: 2, remedy: "Correct the Plan, or make it again with `overtoyou kit plan`." },
  "kit-refused": { exit: 2, remedy: "Nothing was written. Mend what is described, then run the same command again." },
  "check-failed": { exit: 2, remedy: "Mend what is marked above, then run the same command again." },
  "bad-service-settings": { exit: 2, remedy: "Set what is missing; docs/service.md lists each variable." },

  "artifact-refused": {
    exit: 3,
    remedy: "Nothing was sent. Take the credential out or leave the file out. After a false alarm, add --allow PATH.",
  },
  "code-refused": {
    exit: 3,
    remedy:
      "Nothing was sent. Leave the file out with --exclude GLOB or all code with --no-code. After a false alarm, add --allow PATH.",
  },
  "credential-found": {
    exit: 3,
    remedy: "Take each credential out of its file, and rotate it if the file was ever shared.",
  },

  "unsafe-name": unsafe,
  "name-collision": unsafe,
  "unsafe-member-type": unsafe,
  "unlisted-member": unsafe,
  "not-canonical": unsafe,
  "bundle-past-limit": unsafe,
  "bad-manifest": unsafe,
  "bad-transcript": unsafe,
  "handle-mismatch": unsafe,
  "unsafe-store-entry": unsafe,
  "unsafe-patch": { exit: 4, remedy: "Nothing was changed. Ask the sender how this change came about." },

  "damaged-bundle": { exit: 5, remedy: RESEND },
  "damaged-marker": { exit: 5, remedy: RESEND },
  "member-mismatch": { exit: 5, remedy: RESEND },

  "still-arriving": { exit: 6, remedy: "Wait for the sync client, or add --wait SECONDS." },

  "store-unreachable": {
    exit: 7,
    remedy: "Nothing was sent. Check that the store is there and writable; `overtoyou doctor` shows where it was set.",
  },
  "not-signed-in": { exit: 7, remedy: "Nothing was sent. Run `overtoyou login`, or set OVERTOYOU_TOKEN." },

  "session-not-found": { exit: 8, remedy: "See `overtoyou sessions`, then name one with --session." },
  "handle-not-found": { exit: 8, remedy: "It may not have synced yet: add --wait SECONDS, or see `overtoyou list`." },
  "checkpoint-not-found": { exit: 8, remedy: "See `overtoyou checkpoint list`." },
  withdrawn: { exit: 8, remedy: "Ask the sender to hand it off again." },
  expired: { exit: 8, remedy: "Ask the sender to hand it off again." },
  emptied: { exit: 8, remedy: "Ask the sender to hand it off again." },
  "not-for-you": { exit: 8, remedy: "Ask the sender to hand it off again with --to and your name." },
} as const satisfies Record<string, { exit: number; remedy: string }>;

export type FailureCode = keyof typeof FAILURES;

export interface FailureOptions {
  /** Replaces the table's remedy where the thrower knows a more exact one. */
  remedy?: string;
  /** Facts for programs, such as each refused file. They appear beside `code` in a JSON result. */
  details?: Record<string, unknown>;
}

/** The message names the place and the rule, never a value. `explain` redacts it again on its way out. */
export class Failure extends Error {
  override readonly name = "Failure";
  readonly code: FailureCode;
  readonly remedy: string;
  readonly details: Record<string, unknown>;

  constructor(code: FailureCode, message: string, options: FailureOptions = {}) {
    super(message);
    this.code = code;
    this.remedy = options.remedy ?? FAILURES[code].remedy;
    this.details = options.details ?? {};
  }

  get exitCode(): number {
    return FAILURES[this.code].exit;
  }
}

/** The `ENOENT`-style code of an error from Node, if it has one. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "syscall" in error && "code" in error ? String(error.code) : undefined;
}

/** For `.catch()`: a missing file or folder becomes `undefined`, and any other error stands. */
export function ifMissing(error: unknown): undefined {
  if (systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR") return undefined;
  throw error;
}
