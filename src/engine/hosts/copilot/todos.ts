// Copilot's agent keeps its todos in a table, through a `sql` tool. This follows the plain statements that it writes.
import type { Item } from "../../transcript/items.ts";
import { todosOf } from "../calls.ts";

type Row = Record<string, string | undefined>;

const STRING = /'(?:[^']|'')*'/g;
const INSERT = /^\s*(?:insert(?:\s+or\s+\w+)?|replace)\s+into\s+todos\s*\(([^)]*)\)\s*values([\s\S]*)/i;
const CHANGE = /^\s*(?:update\s+todos\s+set\s([\s\S]*?)|delete\s+from\s+todos\s*)(?:\bwhere\s([\s\S]*))?$/i;
const CONDITION = /^\s*(\w+)\s*(?:=\s*(#\d+)|in\s*\(([#\d,\s]+)\))\s*$/i;
const LONGEST_READ = 1 << 16;

export class TodoTable {
  readonly #rows = new Map<string | undefined, Row>();

  /** The list after these statements, if they changed it. */
  run(sql: string): Item[] {
    if (sql.length > LONGEST_READ) return [];
    // With each string set aside, what is left can be split at its punctuation.
    const strings: string[] = [];
    const bare = sql.replace(STRING, (text) => `#${strings.push(text.slice(1, -1).replaceAll("''", "'")) - 1}`);
    const literal = (token = "") =>
      token.trim().startsWith("#") ? strings[Number(token.trim().slice(1))] : token.trim();
    const changed = bare
      .split(";")
      .filter((statement) => this.#insert(statement, literal) || this.#change(statement, literal));
    return changed.length > 0 ? [todosOf([...this.#rows.values()], "title")] : [];
  }

  #insert(statement: string, literal: (token?: string) => string | undefined): boolean {
    const [, columns, tuples = ""] = INSERT.exec(statement) ?? [];
    if (!columns) return false;
    for (const [, tuple = ""] of tuples.matchAll(/(?:^|,)\s*\(((?:[^()]|\([^()]*\))*)\)/g)) {
      const values = tuple.split(",");
      const row = Object.fromEntries(
        columns.split(",").map((name, at) => [name.trim().toLowerCase(), literal(values[at])]),
      );
      this.#rows.set(row.id ?? row.title, row);
    }
    return true;
  }

  #change(statement: string, literal: (token?: string) => string | undefined): boolean {
    const [matched, assignments, where] = CHANGE.exec(statement) ?? [];
    const [, column = "", one, several] = CONDITION.exec(where ?? "") ?? [];
    if (!matched || (where && !column)) return false;
    const wanted = (one ?? several ?? "").split(",").map(literal);
    for (const [key, row] of this.#rows) {
      if (where && !wanted.includes(row[column.toLowerCase()])) continue;
      if (assignments === undefined) this.#rows.delete(key);
      for (const [, name = "", value] of assignments?.matchAll(/\b(title|status)\s*=\s*(#\d+)/gi) ?? []) {
        row[name.toLowerCase()] = literal(value);
      }
    }
    return true;
  }
}
