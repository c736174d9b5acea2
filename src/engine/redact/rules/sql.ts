// Values that stand in the same place of a list as their name does in another.
import { meaningOf } from "../judge/names.ts";
import { isCredential } from "../judge/values.ts";
import { matchAt, type Rule } from "./rule.ts";

const INSERT = /INSERT INTO [\w."`[\]]{1,80} ?\(([\w\s,"`[\]]{1,600})\)\s{0,40}VALUES/iy;
const TUPLE = /[\s,]{0,40}\(((?:'[^'\n]{0,512}'|\((?:[^()\n]|\([^()\n]{0,200}\)){0,200}\)|[^'()]){1,2048})\)/y;
const SQL_VALUE = /(?<=^|,)(?:'[^']*'|\((?:[^()]|\([^()]*\))*\)|[^,])*/g;
/** A string, also one that a function is about to hash. */
const SQL_STRING = /^(\s*(?:\w+\(|[NE])?')((?:[^']|'')*)/i;

export const SQL_RULES: Rule[] = [
  {
    id: "secret",
    keywords: ["insert into"],
    find(text, at, found) {
      const statement = matchAt(INSERT, text, at);
      if (!statement) return undefined;
      const meanings = (statement[1] as string).split(",").map((name) => meaningOf(name));
      let position = at + statement[0].length;
      for (let tuple = matchAt(TUPLE, text, position); tuple; tuple = matchAt(TUPLE, text, position)) {
        position += tuple[0].length;
        const values = tuple[1] as string;
        Array.from(values.matchAll(SQL_VALUE)).forEach(({ 0: value, index }, column) => {
          const meaning = meanings[column];
          const [, lead = "", string = ""] = (meaning && SQL_STRING.exec(value)) || [];
          const start = position - ")".length - values.length + index + lead.length;
          if (meaning && isCredential(string, meaning)) found({ start, end: start + string.length });
        });
      }
      return position;
    },
    catches: ["INSERT INTO users (name, password) VALUES ('dana', '«{a12}»'), ('lee', '«{a12}»');"],
    spares: ["INSERT INTO users (name, password) VALUES ($1, $2)"],
  },
];
