export type Role = "prompt" | "result" | "reply" | "other";

export interface TreeRecord {
  uuid: string;
  /** `null` where the record says that it has none. */
  parent: string | null | undefined;
  role: Role;
}

const NONE = -1;

/**
 * The records of a session as `parentUuid` links them. Parallel calls and progress records branch too,
 * so leaving the newest record's ancestry is not enough to make a branch a rewound one.
 */
export class RecordTree {
  readonly #nodes = new Map<string, number>();
  readonly #parents: number[] = [];
  readonly #roles: Role[] = [];
  #leaf = NONE;

  /** The latest node. */
  get last(): number {
    return this.#parents.length - 1;
  }

  /** Returns false for a record that is already there. */
  add({ uuid, parent, role }: TreeRecord): boolean {
    if (this.#nodes.has(uuid)) return false;
    const restarts = parent === null && role === "prompt" && this.#nodes.size > 0 && this.#linked;
    // A parent that is missing, as after a damaged line, must not cut off all that came before.
    const known = parent ? this.#nodes.get(parent) : undefined;
    this.#linked ||= known !== undefined;
    this.#parents.push(restarts ? NONE : (known ?? this.last));
    this.#roles.push(role);
    this.#nodes.set(uuid, this.last);
    if (role !== "other") this.#leaf = this.last;
    return true;
  }

  #linked = false;

  /** For each node, whether the user went back and continued from before it. */
  rewound(): boolean[] {
    // The live line, and for each of its nodes whether a prompt comes next.
    const promptFollows = new Map<number, boolean>();
    let prompt = false;
    for (let node = this.#leaf; node !== NONE; node = this.#parents[node] ?? NONE) {
      promptFollows.set(node, prompt);
      if (this.#roles[node] !== "other") prompt = this.#roles[node] === "prompt";
    }
    promptFollows.set(NONE, prompt);

    const rewound: boolean[] = [];
    this.#parents.forEach((parent, node) => {
      const role = this.#roles[node];
      const abandoned = role === "prompt" || (role === "reply" && promptFollows.get(parent) === true);
      rewound.push(!promptFollows.has(node) && (abandoned || rewound[parent] === true));
    });
    return rewound;
  }
}
