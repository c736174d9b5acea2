import { ADDRESS_RULES } from "./addresses.ts";
import { COMMAND_RULES } from "./commands.ts";
import { labelledSecret } from "./labels.ts";
import { LOGIN_RULES } from "./logins.ts";
import { NEARBY_RULES } from "./nearby.ts";
import { PRIVATE_KEY_RULES } from "./private-keys.ts";
import { randomToken } from "./random.ts";
import { RECOVERY_RULES } from "./recovery.ts";
import type { Rule } from "./rule.ts";
import { SHAPE_RULES } from "./shapes.ts";
import { SQL_RULES } from "./sql.ts";
import { VENDOR_RULES } from "./vendors.ts";

/** Where two rules find the same value, the earlier one names it. */
export const RULES: readonly Rule[] = [
  ...PRIVATE_KEY_RULES,
  ...VENDOR_RULES,
  ...SHAPE_RULES,
  ...RECOVERY_RULES,
  ...ADDRESS_RULES,
  ...COMMAND_RULES,
  ...LOGIN_RULES,
  labelledSecret,
  ...SQL_RULES,
  ...NEARBY_RULES,
  randomToken,
];
