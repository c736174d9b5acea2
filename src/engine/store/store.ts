import type { Readable } from "node:stream";

/** Who may read a publication. With no readers named: all who can open a folder, or the owner alone on a service. */
export interface Audience {
  readers: string[];
  /** The sender accepts keys that are new or changed since they were pinned. */
  acceptKeys: boolean;
}

/** What `check` found, for the sender to read before and after sending. */
export interface Access {
  kind: "open-folder" | "encrypted" | "reader-list";
  readers: { name: string; fingerprints?: string[] }[];
}

/** A packed bundle, in a private folder, with what a store records beside it. */
export interface Draft {
  id: string;
  handle: string;
  title: string;
  /** The bundle as `.tar.gz`. */
  file: string;
  size: number;
  sha256: string;
  /** Makes `start-here.html`, given the handle that it is filed under. */
  page(handle: string): Promise<string>;
  sender: string;
  expires?: Date | undefined;
  audience: Audience;
}

/** A publication as its marker describes it. In a folder, all but the handle is only claimed. */
export interface Publication {
  handle: string;
  state: "ready" | "arriving" | "damaged" | "withdrawn" | "expired";
  /** The publication's folder, or the service's URL. */
  path: string;
  encrypted: boolean;
  id?: string | undefined;
  title?: string | undefined;
  sender?: string | undefined;
  published?: string | undefined;
  expires?: string | undefined;
  size?: number | undefined;
  /** Why its marker cannot be used, where that is so. */
  problem?: string | undefined;
  /** On a service, for the owner: everyone else who may read it. */
  readers?: string[] | undefined;
  /** True where the store knows who the sender was, as a service does. */
  senderVerified?: boolean | undefined;
}

/** Verifies and unpacks a `.tar.gz` stream. A store may call it again with another copy: only the last call counts. */
export type Opener<Opened extends { id: string }> = (bundle: Readable) => Promise<Opened>;

export interface Store {
  readonly kind: "folder" | "service";
  readonly location: string;
  /** Proves, changing nothing, that a hand-off to this audience could be filed now. */
  check(audience: Audience): Promise<Access>;
  publish(draft: Draft): Promise<{ publication: Publication; alreadyPublished: boolean }>;
  /** Resolves only once what was opened is known to be what the handle names. */
  fetch<Opened extends { id: string }>(
    handle: string,
    open: Opener<Opened>,
  ): Promise<{ publication: Publication; opened: Opened }>;
  /** Newest first. */
  list(): Promise<Publication[]>;
  withdraw(handle: string): Promise<Publication>;
  /** Returns what was removed, or would be. */
  prune(options: { dryRun: boolean }): Promise<Publication[]>;
  /** Leaves no trace of a publication that this process made as a test. */
  discard(handle: string): Promise<void>;
}
