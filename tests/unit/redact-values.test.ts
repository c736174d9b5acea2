// Which values count as credentials, by how much their surroundings say.
import { describe, expect, test } from "vitest";
import {
  hasGeneratedPart,
  isCredential,
  isDistinctive,
  isGenerated,
  isPassword,
  isStriking,
} from "../../src/engine/redact/judge/values.ts";
import { createRandom } from "../support/random.ts";

function judging(judge, { takes, leaves }) {
  const verdict = (template) => judge(createRandom(1).fill(template).value);
  test.each(takes)("%s is taken", (template) => expect(verdict(template)).toBe(true));
  test.each(leaves)("%s is left", (template) => expect(verdict(template)).toBe(false));
}

const LONG_MESSAGE = Array(12).fill("Xq7-k9/Zp2").join(" ");

describe("assigned to a password", () =>
  judging((value) => isCredential(value, "password"), {
    takes: [
      "x7q2",
      "oak!",
      "admin1",
      "user1",
      "mañanita",
      "amber bison cedar",
      "Amber Bison 42!",
      "Xq7 k9Zp 2Qx",
      "{d4}-{d4}-{d4}-{d4}",
      "{a120}",
      "Xq7]({a9}",
      "/Xq7{a9}/{a12}",
      "/2027/0104/1200",
      "osprey${x}trout",
      "osprey_Xq7${x}k9Zp2",
      "Xq kZp!jW",
      "$Xq7{a9}",
      "abcdef123456",
      "1234567890123456789012345678",
      "Xq7{a6}-${env}",
      "Wait...4711",
      "Xq7{a3}...{a5}",
      "Xq7{a5}***{a5}",
      "Xq7k9Zp***",
      "[redacted:jwt#1]X",
      "Xq7{a5}####{a5}",
      "osprey{{ x }}trout",
      "Xq7osprey_{a5}***{a5}",
      "*Xq7{a5}***{a5}",
      "mañAnita",
      "kestrel",
      "oak-AMBER_BISON",
      "AMBER_BISON-oak",
      "oak-amber.bison",
      "amber.bison-oak",
      "oakNEST",
      "kTULIPfield",
      "Xq7-{d4}-{d4}-{d4}-{d4}",
      "[redacted:jwt#1]-Xq7{a9}",
    ],
    leaves: [
      "Passwort",
      "Mañanita",
      "обязательно",
      "AMBER_BISON",
      "AMBER2_BISON2_CEDAR",
      "amber:bison/cedar",
      "kOSPREY",
      "mañanita文字",
      "文字mañanita",
      "user2token",
      "amber bison Cedar",
      "*** osprey42 ***",
      "*ospreyNest4711***marmalade*",
      "${env}osprey",
      "osprey${env}",
      "-[redacted:jwt#1]osprey",
      "[redacted:jwt#1]--oak42",
      "amber.bison",
      "required",
      "ospreyToken",
      "amber bison",
      "Amber Bison Cedar",
      "amber bison and cedar daisy",
      "invalid user osprey",
      "Amber Bison!",
      "Error 401 Unauthorized",
      "Amber and Bison Cedar 42!",
      "Größe 42 wählen",
      "8 to 64 (a-z, 0-9)",
      "8〜64 文字",
      "amber bison cedar daisy eagle fjord gecko hazel igloo 42",
      LONG_MESSAGE,
      "hash(input)",
      "(Xq7://{a12})",
      "[a-z]{8,64}",
      "1,000,000",
      "osprey-${env}",
      "osprey...trout",
      "Xq7 ${x} k9Zp2",
      "${a}<password2>",
      "Xq7k9Z***",
      "Xq7k******9Zp2",
      "[redacted:jwt#1]-osprey",
      "[redacted:jwt#1]/run/x7q2k9",
      "ISO-8859-1",
      "utf8mb4_0900_ai_ci",
      "RFC3339Nano",
    ],
  }));

describe("loosely joined to a password", () =>
  judging((value) => isCredential(value, "password", "loose"), {
    takes: [
      "osprey42",
      "oak742",
      "osp@rey",
      "qZxJ+kVw",
      "qzxj+kvwq+zx",
      "amber-bison-cedar",
      "osp@@rey",
      "OspreyNest!",
    ],
    leaves: [
      "oak42",
      "osprey",
      "osprey!",
      "osprey+marmalade",
      "qzxj+kvw",
      "amber-user-cedar",
      "Amber Bison 42!",
      "Amber-bison-cedar",
      "amber-bison-cedaR",
      "+OspreyNest!",
      "OspreyNest!+",
      "OspreyNest+",
      "ospreyNest!",
      "Ospreys!",
    ],
  }));

describe("assigned to a token", () =>
  judging((value) => isCredential(value, "token"), {
    takes: [
      "{a24}",
      "osprey47",
      "token4711",
      "test_{a24}",
      "latest-osprey-4711",
      "Xq7 k9Zp2Qx",
      "oak{d4}-{d4}-{d4}-{d4}",
      "{d4}-{d4}-{d4}-{d4}oak",
      "[redacted:jwt#1]-Xq7{a9}",
      "osprey4nesting7marmalade",
      // By chance these begin as the name of a standard does.
      "RFC8{a28}",
      "utf5-{u38}",
      "ISO6{z12}",
    ],
    leaves: [
      "osprey+7",
      "token47user",
      "test-osprey-4711",
      "Amber Bison42!",
      "Xq7 k9Zp 2Qx",
      "{d4}-{d4}-{d4}-{d4}",
      "Xq7{a5}***{a5}",
    ],
  }));

describe("under a name that only hints", () =>
  judging((value) => isCredential(value, "hint"), {
    takes: ["{h32}", "{a16}(,;{a16}"],
    leaves: [
      "{a8}(,;{a8}",
      "loadSettings(environment,{a32})",
      "[^{a32}]",
      "{a8} {a32}",
      "{a32} {a8}",
      "2027-01-04-{h16}",
      "{a12}xxxxxx{a12}",
      "{h32}.json",
    ],
  }));

describe("at some distance from a password's name", () =>
  judging((value) => isStriking(value, "password"), {
    takes: [
      "{h32}",
      "osprey42",
      "amber-bison-cedar-daisy",
      "z7q{l9}",
      "Xq7k9Zp2",
      "Osprey!4nest",
      "Osprey42nest!",
      "Xqz-k7Jv9w",
      "Osprey!4nest-2",
      "Osprey-4nest!",
      "Osprey!1234567",
      "1234567!Osprey",
    ],
    leaves: [
      "oak4711",
      "amber-bison-cedar",
      "X7q9Z2k4",
      "Xq7k9 Zp2Qx",
      "token4711",
      "z7q{l8}",
      "{h14}",
      "osprey42nesting",
      "xq7!k9zp",
      "XQ7!K9ZP",
      "Osprey42Nest",
      "Osprey!Nest",
      "Osprey!Nest!",
      "Xq-k7-Jv9",
      "Xq7k9=Zp2",
    ],
  }));

test.each(["token", "hint"])("at some distance from a %s's name, only what is generated is taken", (meaning) => {
  expect(isStriking("osprey42", meaning)).toBe(false);
  expect(isStriking(createRandom(1).chars("h", 32), meaning)).toBe(true);
});

describe("where nothing but a password can stand", () =>
  judging(isPassword, {
    takes: ["oak", "admin", "Xq7{a5}***{a5}"],
    leaves: ["ox", "-+-", "password", "DB_PASS", "the", "${DB_PASS}", "[^@]+a"],
  }));

describe("after a vendor's mark", () =>
  judging(isGenerated, {
    takes: [
      "{a24}",
      "acme_live_key_{a24}",
      "acme_live_key_{d8}{H8}",
      "{u10}-osp-{u10}",
      "{d16}",
      "OSPREYMARMALADES",
      "Marmalade47110815",
    ],
    leaves: [
      "qzx-jkv-wqz-x7k",
      "qzx-jkv-wqz-xkq-jvw",
      "{d12}",
      "0123456789012345",
      "ACCESS2TOKEN2VALUE",
      "token471108154711",
      "ospreyMarmaladeNest",
      "ospreyMarmaladeNESTS",
      "xxxxxx{a18}",
    ],
  }));

describe("as a generated part", () =>
  judging(hasGeneratedPart, {
    takes: ["{a12}", "{d8}-{d4}-4{d3}-8{d3}-{d12}", "X7q9-Z2k4-J8w3"],
    leaves: ["qzxjkv-wqzxkj-7xkqz", "ospreyMarmaladeNest"],
  }));

describe("to be removed wherever it stands", () =>
  judging(isDistinctive, {
    takes: ["osprey47", "token4711", "user42!id", "user!2id", "4711token", "ospreymarmalad", "Xq7{a5}***{a5}"],
    leaves: [
      "token47user",
      "user!token",
      "user-access-token",
      "osprey-marmalade",
      "Xq7k******9Zp2",
      "Xq7{a9}[redacted:jwt#1]",
    ],
  }));
