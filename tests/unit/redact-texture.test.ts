// Telling names from what was drawn at random. Chance is judged by the thousand, since any one draw can look like words.
import { describe, expect, test } from "vitest";
import {
  hasRandomStretch,
  isMixedRandom,
  isRandom,
  isSequence,
  isUuid,
  isWords,
  wordShare,
} from "../../src/engine/redact/judge/texture.ts";
import { isGenerated } from "../../src/engine/redact/judge/values.ts";
import { familiarShare } from "../../src/engine/redact/judge/vocabulary.ts";
import { createRandom } from "../support/random.ts";

function missedInAThousand(judge, template) {
  const random = createRandom(1);
  return Array.from({ length: 1000 }, () => random.fill(template).value).filter((value) => !judge(value)).length;
}

describe("of a thousand generated values", () => {
  test.each([
    ["{a12}", 30],
    ["{a32}", 1],
    ["{L24}", 4],
    ["{l24}", 10],
    ["{w24}", 30],
    ["{z32}", 4],
    ["{h32}", 0],
    ["7{h15}e", 0],
    ["acme_production_{a20}", 50],
  ])("like %s, at most %i are not seen as random", (template, most) => {
    expect(missedInAThousand(isRandom, template)).toBeLessThanOrEqual(most);
  });

  test.each([
    ["{a16}", 10],
    ["{a24}", 8],
    ["{L24}", 35],
    ["{L200}", 0],
    ["{a8}-{d12}-{a8}", 12],
  ])("like %s, at most %i are not seen as random in both cases", (template, most) => {
    expect(missedInAThousand(isMixedRandom, template)).toBeLessThanOrEqual(most);
  });

  test.each(["{a24}", "{l24}", "{U16}", "{z32}", "{d16}"])(
    "like %s, hardly one is let off after a vendor's mark",
    (template) => {
      expect(missedInAThousand(isGenerated, template)).toBeLessThan(3);
    },
  );

  test.each(["{l24}", "{z32}"])("like %s, hardly one reads as words", (template) => {
    expect(missedInAThousand((value) => !isWords(value), template)).toBeLessThan(2);
  });
});

test.each([
  "getUserById",
  "isDbUpToDate",
  "toJsOrTsIfUiIsOn",
  "XMLHttpRequestUpload",
  "awsKmsRsaPkcs1Sha256",
  "ssh_tls_jwt_cfg",
  "x_y_z_offset",
  "vec3_mat4_quat4_buffer2",
  "line1Col2Row3Page4",
  "xchacha20poly1305",
  "backup20270104120000",
  "1767225600000",
  "deadbeefdeadbeef",
  "releaseCandidateNumber-2027-01-04-120000-a",
  "2027-01-04-120000-a-releaseCandidateNumber",
  "abcdefghijklmnop",
  "zzzzzzzzqqqqqqqq",
])("%s is not random", (name) => expect(isRandom(name)).toBe(false));

test.each([
  "pfnGetDxgiVkWsiCmdBufferQueue",
  "glXGetFBConfigFromVisualSGIX",
  "lpszWndClassNameHwndMdiCtl",
  "XQ7Kw9ZPJV",
  createRandom(1).chars("h", 32),
  createRandom(1).chars("U", 32),
])("%s is not random in both cases", (name) => expect(isMixedRandom(name)).toBe(false));

test.each([
  ["sunflower", 1],
  ["getKey", 1],
  ["dbUrl", 1],
  ["pkcsTls", 1],
  ["HTTPS", 1],
  ["--", 1],
  ["oak123", 0.5],
  ["ox", 0],
  ["strl", 0],
  ["qzaxj", 0],
  ["vodka", 1],
  ["okq", 0],
])("the share of %s that is words is %d", (text, share) => expect(wordShare(text)).toBe(share));

test.each([
  ["user_token", 1],
  ["user2token", 1],
  ["user_osprey", 0.5],
  ["4711", 0],
])("the share of %s that any program might hold is %d", (text, share) => expect(familiarShare(text)).toBe(share));

test.each([
  ["%", true],
  ["Xq7%", false],
  ["%Xq7", false],
])("whether a UUID written as %s is only that: %s", (written, expected) => {
  expect(isUuid(written.replace("%", createRandom(1).uuid()))).toBe(expected);
});

test.each([
  ["0123456789", true],
  ["aaaabbbb", true],
  ["9876543210", false],
  ["sunflower", false],
])("whether %s is a sequence: %s", (text, expected) => expect(isSequence(text)).toBe(expected));

test.each([
  ["utf16_base64", true],
  ["pbkdf2", true],
  ["oauth2accesstokenresponse", true],
  ["sunflower42", false],
  ["qzxvkjwq", false],
  ["osprey4nesting7marmalade", false],
  ["OSPREY4NESTING7MARMALADE", false],
  ["osprey64nesting7marmalade", false],
  ["Osprey4nesting7marmalade4trout", true],
  ["osprey4nesting7marmaladeTrout", true],
  ["OAK4NEST7", true],
])("whether %s is only words: %s", (text, expected) => expect(isWords(text)).toBe(expected));

test.each([
  ["Xq7k9Zp.local", true],
  ["k7xqz.a", true],
  ["x1.y2.z3", false],
  ["xmlns.v20270104", false],
  ["getUserName.20270104.120000", false],
  ["connection.settings.Xq7k9", false],
])("whether %s has a random stretch: %s", (text, expected) => expect(hasRandomStretch(text)).toBe(expected));
