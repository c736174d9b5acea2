// A second corpus, one text a line: other vendors, tools, syntaxes and human languages.
// §P stands for each style of password and §K for each style of key; ⏎, ⇥ and ␛ for a line break, a tab and Escape.
import { readFileSync } from "node:fs";
import { createRandom } from "../support/random.ts";

const linesOf = (file) =>
  readFileSync(new URL(file, import.meta.url), "utf8")
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.replaceAll("⏎", "\n").replaceAll("⇥", "\t").replaceAll("␛", "\x1b"));

const capital = (word) => word[0].toUpperCase() + word.slice(1);

const STYLES = {
  "§P": [
    ({ chars }) => chars("a", 14),
    ({ word, chars }) => `${capital(word())}${capital(word())}${chars("d", 2)}!`,
    ({ word, chars }) => word() + chars("d", 4),
    ({ word }) => [word(), word(), word(), word()].join("-"),
    ({ chars, pick }) => chars("L", 3) + pick("#$%*@^") + chars("a", 5) + pick("!*_-") + chars("a", 4),
  ],
  "§K": ["{h32}", "{h40}", "{a32}", "{l24}", "{b43}=", "{h8}-{h4}-4{h3}-a{h3}-{h12}"].map(
    (template) =>
      ({ fill }) =>
        fill(template).value,
  ),
};

export function otherPlaces(seed) {
  const random = createRandom(seed + 1);
  return linesOf("places.txt").flatMap((template) => {
    const mark = /§[PK]/.exec(template)?.[0];
    return (STYLES[mark] ?? [undefined]).map((style) => {
      const { value, secrets } = random.fill(template);
      const secret = style?.(random);
      const text = mark ? value.replaceAll(mark, () => secret) : value;
      return {
        family: "other places",
        kind: mark ?? "shape",
        context: template,
        text,
        secrets: mark ? [secret] : secrets,
      };
    });
  });
}

export function lookAlikes(seed) {
  const random = createRandom(seed + 2);
  return linesOf("look-alikes.txt").map((template) => ({ kind: "look-alike", text: random.fill(template).value }));
}
