import { unframe } from "../frame.ts";
import { type Quotation, READY, unquote, withMarkup } from "../resume/quotation.ts";
import type { RawEvent } from "./events.ts";

const OUR_MARK = "<overtoyou-h";

/** Tells what a session took up from an earlier hand-off apart from what was said in it. */
export function recogniseInherited(event: RawEvent): RawEvent[] {
  if (event.type === "agent" && event.text === READY) return [];
  if (event.type === "result" && event.output.includes(OUR_MARK)) {
    const { outside, inside } = unframe("hand-off", event.output);
    return [{ ...event, output: outside }, ...inside.map((digest) => pickUp(digest, event))];
  }
  if ((event.type !== "user" && event.type !== "agent") || !event.text.includes(OUR_MARK)) return [event];

  const { outside, inside } =
    event.type === "user" ? unframe("hand-off", event.text) : { outside: event.text, inside: [] };
  const { quotations, rest } = unquote(outside.trim());
  return [
    ...inside.map((digest) => pickUp(digest, event)),
    ...quotations.flatMap((quotation) => inherited(quotation, event)),
    ...(rest ? [{ ...event, text: rest }] : []),
  ];
}

const placeOf = ({ at, subagent }: RawEvent) => ({ ...(at && { at }), ...(subagent && { subagent }) });

const pickUp = (digest: string, source: RawEvent): RawEvent => ({
  type: "pick-up",
  digest: withMarkup(digest),
  ...placeOf(source),
});

function inherited({ from, author = "an earlier sender", via, text }: Quotation, source: RawEvent): RawEvent[] {
  if (from === "overtoyou") return [];
  if (from === "user") return [{ type: "user", text, author, ...(via && { via }), ...placeOf(source) }];
  return [{ type: from === "agent" ? "agent" : "notice", text, ...placeOf(source) }];
}
