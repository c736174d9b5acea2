// What a checkpoint takes over from earlier ones. An injected checkpoint is left out of every Digest,
// so without this a goal would be lost as soon as a session began with "continue".
import type { Context } from "../context.ts";
import { fitSections } from "./fit.ts";
import { notesOf } from "./notes.ts";
import { type Checkpoint, Shelf, withStates } from "./shelf.ts";

/** Another session's notes are background: they get less room, and fade. */
const INHERITED_NOTES = { bytes: 2500, keptMs: 14 * 86_400_000 };
const EARLIER_GOALS = 5;
/** "Continue" and "go on with the tests" are shorter, and say nothing without the goal before them. */
const TELLING_GOAL_CHARACTERS = 30;

export interface Lineage {
  /** As the session's own earlier checkpoints have them. */
  goal?: string | undefined;
  topic?: string | undefined;
  earlierGoals: string[];
  notes?: { text: string; written: string } | undefined;
}

export interface Heir {
  project: string;
  session?: string | undefined;
  /** The names of the checkpoints that the session was given or resumed. */
  given: (string | undefined)[];
  /** It brings notes of its own. */
  isNoted: boolean;
}

export function traceLineage({ project, session, given, isNoted }: Heir, context: Context): Lineage {
  const shelf = Shelf.of(project, context);
  const all = [...withStates(project, context)];
  const own = all.filter((checkpoint) => session && checkpoint.session === session);
  const ancestors = given
    .flatMap((name) => shelf.read(name) ?? [])
    .filter((each) => !session || each.session !== session);
  // Notes saved where the session could not be told apart would be hidden by this newer checkpoint.
  const loose = isNoted ? [] : all.filter((checkpoint) => !checkpoint.session && checkpoint.state === "waiting");

  const isFaded = ({ notesWritten = "" }: Checkpoint) =>
    context.now().getTime() - Date.parse(notesWritten) > INHERITED_NOTES.keptMs;
  const [noted] = [...own, ...loose, ...ancestors.filter((ancestor) => !isFaded(ancestor))]
    .filter(({ notesWritten }) => notesWritten)
    .sort((a, b) => String(b.notesWritten).localeCompare(String(a.notesWritten)));
  const room = noted && ancestors.includes(noted) ? INHERITED_NOTES.bytes : Number.POSITIVE_INFINITY;

  const manual = own.find(({ trigger }) => trigger === "manual");
  const goals = [
    ...(own[0]?.earlierGoals?.split("\n") ?? []),
    ...[...ancestors, ...loose.slice(0, 1)].flatMap(goalsOf),
  ];
  return {
    goal: (manual ?? own[0])?.goal,
    topic: manual?.topic,
    earlierGoals: pickGoals([...new Set(goals)]),
    notes: noted?.notesWritten ? { text: fitSections(notesOf(noted), room), written: noted.notesWritten } : undefined,
  };
}

function goalsOf({ earlierGoals, goal }: Checkpoint): string[] {
  return [...(earlierGoals?.split("\n") ?? []), ...(goal ? [goal] : [])];
}

/** The first goal and the latest. When there are too many, those that say least go first. */
function pickGoals([first, ...later]: string[]): string[] {
  const telling = later.filter((goal) => goal.length >= TELLING_GOAL_CHARACTERS);
  const kept = later.length < EARLIER_GOALS ? later : telling.slice(1 - EARLIER_GOALS);
  return first ? [first, ...kept] : [];
}
