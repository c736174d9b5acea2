// What a name says of its value.
import { expect, test } from "vitest";
import { onlyIdentifies } from "../../src/engine/redact/judge/ids.ts";
import { identifies, meaningOf, namesAKey } from "../../src/engine/redact/judge/names.ts";
import { expectMarked } from "../support/marked.ts";
import { createRandom } from "../support/random.ts";

test.each([
  ["password2", "password"],
  ["dbPw", "password"],
  ["db2Pass", "password"],
  ["DB_PW2", "password"],
  ["firstPassword", "password"],
  ["пароль_базы", "qualified"],
  ["DB_PASSWORD_REPLICA", "qualified"],
  ["API_TOKEN_2", "token"],
  ["API_TOKEN_BILLING", "hint"],
  ["PASS_RATE", "hint"],
  ["MAP_KEY", "hint"],
  ["x7Pw9Qz", undefined],
  ["PublicKeyToken", undefined],
  ["ClientRequestToken", undefined],
  ["Sec-WebSocket-Key", undefined],
  ["SECRET_PUBLIC_KEY", undefined],
  ["AUTH_PAGE_TOKEN", undefined],
])("%s means %s", (name, meaning) => expect(meaningOf(name)).toBe(meaning));

test.each([
  ["API", "key", "token"],
  ["Public", "key", undefined],
  ["the", "key", "hint"],
  ["second", "pass", undefined],
  ["reset", "password", "password"],
])("after %s, %s means %s", (before, name, meaning) => expect(meaningOf(name, before)).toBe(meaning));

test.each([
  ["MAP_KEY", true],
  ["Clé", true],
  ["session", false],
])("whether %s names a key: %s", (name, expected) => expect(namesAKey(name)).toBe(expected));

test.each([
  ["commitSha", true],
  ["request_id_header", true],
  ["build_server_billing_gateway", false],
  ["build_token", false],
])("whether %s only identifies: %s", (name, expected) => expect(identifies(name)).toBe(expected));

const UUID = "<h8>-<h4>-4<h3>-a<h3>-<h12>";

test.each([
  ["DB_PASSWORD2", "db-password2", true],
  ["RESET_PASSWORD2", "PASSWORD2", true],
  ["DB_PASSWORD2", "password2", false],
  ["ADMIN2_PASSWORD", "Admin2", false],
  ["signingKey", "<H16>", true],
  ["API_KEY", "<H40>", false],
  ["session", "<h16>", true],
  ["API_KEY", "<h16>", false],
  ["key", "<h24>", true],
  ["API_KEY", "<h24>", false],
  ["ERR_INVALID_TOKEN", "AUTH_002", true],
  ["ERR_INVALID_TOKEN", "<a24>", false],
  ["proxy_pass", "backend:8080", true],
  ["proxy_pass", "<a12>", false],
  ["imagePullSecret", "ghcr-login-01", true],
  ["imagePullSecret", "<a24>", false],
  ["storageKey", "app-settings-v2024", true],
  ["storageKey", "<w8>-<w8>-<w8>", false],
  ["API_KEY", "app-settings-v2024", false],
  ["encryptionKey", "alias/app-key-2024", true],
  ["password", "alias/app-key-2024", false],
  ["secret", "orders-database", true],
  ["password", "orders-database", false],
  ["pass", "104729", true],
  ["pass", "osprey42", false],
  ["password", "104729", false],
  ["token", "USDC2024", true],
  ["auth", "scram_256", true],
  ["token", "osprey4711", false],
  ["token", "XQZk7vJ9w", false],
  ["token", "USD<U20>", false],
  ["API_TOKEN", "USDC2024", false],
  ["key", UUID, true],
  ["session", UUID, true],
  ["MAP_KEY", UUID, false],
  ["login", UUID, false],
  ["password", UUID, false],
])("whether, under %s, %s is only an id: %s", (name, template, expected) => {
  expect(onlyIdentifies(createRandom(1).fill(template).value, name, meaningOf(name))).toBe(expected);
});

test.each(["clave: «{w4}7{w4}42»", "licence: «{h32}»", "密码是«{w4}7{w4}42»", "รหัสผ่าน: «{w4}7{w4}42»"])(
  "%s",
  expectMarked,
);
