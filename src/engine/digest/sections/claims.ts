// What goes first when the budget is short, in one table.
import { type Claim, ESSENTIAL } from "../budget.ts";
import { HEADINGS } from "../outline.ts";

const ALL = 16_000;

export const CLAIMS = {
  next: [
    [ESSENTIAL + 4, 400],
    [85, 1000],
  ],
  goal: [
    [ESSENTIAL + 3, 900],
    [72, 1800],
    [34, 3500],
    [12, ALL],
  ],
  lastCheck: [
    [ESSENTIAL + 2, 600],
    [74, 1600],
    [36, 3000],
  ],
  lastReply: [
    [ESSENTIAL + 1, 900],
    [76, 2200],
    [44, 4500],
    [16, ALL],
  ],
  note: [
    [ESSENTIAL, 1300],
    [92, 3000],
    [60, 6000],
    [28, ALL],
  ],
  pointer: [[ESSENTIAL, 0]],
  open: [
    [88, 600],
    [56, 1500],
    [20, ALL],
  ],
  livePlan: [
    [86, 800],
    [62, 2500],
    [35, 5000],
    [14, ALL],
  ],
  pastPlan: [
    [66, 500],
    [38, 1800],
  ],
  laterReply: [
    [70, 400],
    [30, 1200],
  ],
  otherCheck: [
    [68, 500],
    [24, 1600],
  ],
  attempt: [
    [78, 400],
    [50, 1000],
  ],
  minorAttempt: [
    [48, 300],
    [22, 1000],
  ],
  fact: [[82, 600]],
  file: [[75, 0]],
  manyFiles: [[26, 0]],
  minor: [
    [46, 500],
    [18, 1500],
  ],
} satisfies Record<string, Claim[]>;

/** Weights run from 0 to about 6. */
export const saidClaims = (weight: number): Claim[] => [
  [66 + 4 * Math.floor(weight), 320],
  [46 + 3 * weight, 1000],
  [20 + weight, 2500],
];

/** Long findings share about this much, so that a page with many stays short enough to read. */
const FINDINGS = { together: 4800, least: 600, most: 2400, weighty: 1400 };

export const findingClaims = (weight: number, longOnes = Number.POSITIVE_INFINITY): Claim[] => [
  [36 + 5 * weight, 420],
  [
    14 + 4 * weight,
    Math.max(weight >= 7 ? FINDINGS.weighty : FINDINGS.least, Math.min(FINDINGS.most, FINDINGS.together / longOnes)),
  ],
];

/** Keeps one long section from starving those that are less urgent. */
export const SHARES: Record<string, number> = {
  [HEADINGS.standing]: 0.42,
  [HEADINGS.said]: 0.36,
  [HEADINGS.findings]: 0.4,
  [HEADINGS.attempts]: 0.2,
  [HEADINGS.files]: 0.14,
};
