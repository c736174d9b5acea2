// What a name says of its value.
import { expect, test } from "vitest";
import { onlyIdentifies } from "../../src/engine/redact/judge/ids.ts";
import { identifies, meaningOf, namesAKey, namesASetting } from "../../src/engine/redact/judge/names.ts";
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
  ["mysqlpass", "password"],
  ["msqlpass", "password"],
  ["renderpass", undefined],
  ["autoadminpass", undefined],
  ["ftppw", "password"],
  ["sftppwd", "password"],
  ["dbpassive", undefined],
  ["monkeykey", "hint"],
  ["PublicKeyTokenSecret", "password"],
  ["ClientRequestTokenSecret", "password"],
  ["WebSocket-Key-Secret", "password"],
  ["resetPassword", "token"],
  ["Qz7Pw", undefined],
  ["q7PwXyz", undefined],
  ["x7Pw_db", "qualified"],
  ["db_x7Pw", "password"],
  ["DB2PW", "password"],
  ["db2pw", "password"],
  ["secret_id", "token"],
  ["VAULT_SECRET_ID", "token"],
  ["aws_secret_id", undefined],
  ["secret_id_ttl", undefined],
  ["claveApi", "token"],
  ["cle_api", "token"],
  ["clé_de_acces", "token"],
  ["chave_de_acesso", "token"],
  ["token_api_url", undefined],
  ["max_token_api", "hint"],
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
  ["session", "<h8>-<h4>-<h4>-<h4>-<a24>", false],
  ["key", "node20-deps-<h32>", true],
  ["key", "<a16>-node-deps-<h32>", false],
  ["key", "node-deps-<h16><a16>", false],
  ["key_prod", "<h24>", false],
  ["storage_key", "app-settings-2", true],
  ["storageKeyPassword", "app-settings-2", false],
  ["storageKey", "Tulip-settings-2", false],
  ["storageKey", "app-settings-2!", false],
  ["encryptionKey", "alias/app/KEY-2024", true],
  ["encryptionKey", "Tulip42/app", false],
  ["encryptionKey", "tulip/app42x", false],
  ["tls_secret", "app2-tls", true],
  ["tlsSecretPassword", "app2-tls", false],
  ["imagePullSecret", "ghcr-<a24>", false],
  ["INVALID_TOKEN", "AUTH_002", true],
  ["ERR_INVALID_TOKEN", "<a24>X7", false],
  ["ERR_INVALID_TOKEN", "X7<a24>", false],
  ["proxy_pass", "Tulip!x:42", false],
  ["proxy_pass", "tulip:42!", false],
  ["signingKey", "<H32>", false],
  ["key", "<H40>", true],
  ["signingKeyPassword", "<H16>", false],
  ["keyPassword", "<H16>", false],
  ["DB_PASSWORD", "Pass-word----", false],
  ["secret", "orders-main-database-v2", true],
  ["client_secret", "orders-database", false],
  ["secret_key", "orders-database", false],
  ["secret", "Tulip-database", false],
  ["secret", "tulip-database!", false],
  ["pass", "42tulip", false],
  ["api_token", "USDC2024", false],
  ["token_prod", "USDC2024", false],
  ["token", "Tulip4711", false],
  ["token", "4711USDC", false],
  ["csrf_token_cookie", UUID, true],
  ["login_session", UUID, true],
  ["key_for_map_key", UUID, false],
  ["encryptionKey", "Xq7tulip/app", false],
  ["encryptionKey", "alias/2024", true],
  ["DB_PASSWORD2", "DbPassword2", true],
  ["session", "<h8>-<h4>-<h4>-<h4>-7<L24>", false],
])("whether, under %s, %s is only an id: %s", (name, template, expected) => {
  expect(onlyIdentifies(createRandom(1).fill(template).value, name, meaningOf(name))).toBe(expected);
});

test.each("pat sig salt seed login ticket appid assertion verifier clé cle clef app_sk".split(" "))(
  "the name %s is noticed in a text",
  (name) => expectMarked(`${name} = "«{h32}»"`),
);

test.each(["clave: «{w4}7{w4}42»", "licence: «{h32}»", "密码是«{w4}7{w4}42»", "รหัสผ่าน: «{w4}7{w4}42»"])(
  "%s",
  expectMarked,
);

test("a setting's name is capitals and digits with an underscore, from end to end", () => {
  const names = ["DB_PASSWORD", "S3_PASS_2", "PASSWORD", "DB_Password", "myDB_PASSWORD", "DB_PASS.x"];
  expect(names.filter(namesASetting)).toEqual(["DB_PASSWORD", "S3_PASS_2"]);
});
