import { Failure } from "../errors.ts";

const SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const DURATION = /^(\d+(?:\.\d+)?) ?([smhdw]|(?:sec|second|min|minute|hr|hour|day|week)s?)$/;
const LAST_YEAR = 9999;

/** The time that `--expires` means: a span from now, such as `14d` or `2 hours`. */
export function parseExpiry(text: string, now: Date): Date {
  const [, amount, unit = ""] = DURATION.exec(text.trim().toLowerCase()) ?? [];
  const expires = new Date(now.getTime() + Number(amount) * (SECONDS[unit.charAt(0)] ?? 0) * 1000);
  if (expires > now && expires.getUTCFullYear() <= LAST_YEAR) return expires;
  throw new Failure("usage", "--expires takes a span of time from now.", {
    remedy: "Give a number and a unit, such as 30m, 12h, 14d or 2w.",
  });
}

export const hasExpired = (expires: string | undefined, now: Date): boolean =>
  expires !== undefined && Date.parse(expires) <= now.getTime();
