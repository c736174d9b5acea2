// Credentials inside URLs and connection strings.
import { test } from "vitest";
import { expectMarked } from "../../support/marked.ts";

const UUID = "<h8>-<h4>-4<h3>-a<h3>-<h12>";

test.each([
  "postgres://app:«12345abc»@db/main",
  "postgres://app:«123456»@db/main",
  "postgres://app:«tulip#42»@[::1]/main",
  "postgres://app:«tulip@north/42»@db.example.test/main",
  "postgres://app:«tulip@north/42»@db:5432",
  "postgres://app:«tulip42»@${DB_HOST}/main",
  "postgres://[redacted:secret#1]:«tulip42»@db/main",
  "https://dana:«tulip42»@registry.example.test/@scope/app",
  "http://localhost:3000/@scope/app",
  "http://localhost:3000?to=dana@example.test",
  "http://localhost:${PORT}/users/dana@example.test",
  "https://«<h32>»:@git.example.test/app.git",
  "dana:«tulip42»@unix(/run/mysql.sock)/shop",
  "postgres://app:«tulip@north/42»@db.example.test",
  "http://localhost:${PORT}/dana@example.test",
  "https://«4k<l22>»@git.example.test",
  "ssh://tulip4242tulip4242@git.example.test",
  "http://localhost:${PORT}/Dana42@example.test",
])("the password of a URL: %j", expectMarked);

test.each([
  "expdp scott/«tiger»@orcl",
  "impdp userid=scott/«tiger»@orcl",
  "sqlldr 'scott/«tiger»@orcl'",
  'sqlplus -s -nologin scott/"«tiger»"@orcl',
  "sqlplus scott/«tiger»",
  "rman target sys/«tiger»@orcl",
  "connect scott/«tiger»@orcl",
  "connect client/server pairs",
])("Oracle's user/password: %j", expectMarked);

test.each([
  "https://files.example.test/a?se=2027&sig=«<l20>%3D»",
  "https://cdn.example.test/a?hdnts=exp=17~hmac=«<h32>»",
  "AWS4-HMAC-SHA256 SignedHeaders=host;x-amz-date, Signature=«<h64>»",
  "https://app.example.test/done#code=«<a24>»",
  "https://app.example.test/done?device_code=«<h24>»",
  "status code=<h24>",
  "commit signature=<h32>",
  "https://files.example.test/a?se=2027&sig=«<h12>%2B<h8>»",
  "https://app.example.test/done?authcode=«<h24>»",
  "https://files.example.test/a?se=2027&sig=«<h8>.<h8>»",
  "https://files.example.test/a?se=2027&x-hmac=«k7<l4>-<l4>-<l4>»",
  "https://files.example.test/a?sig=«<U16>»&se=2027",
  "https://files.example.test/a?se=2027&hmac=«<h16>»",
])("a signature or one-time code in a query: %j", expectMarked);

test.each([
  "WEBHOOK_URL=https://chat.example.test/in/«<h32>»",
  "hook: http://chat.example.test/in/«<h32>»",
  `webhook = "https://chat.example.test/in/«${UUID}»"`,
  "See https://chat.example.test/in/<h32>",
  "The hook failed. See https://chat.example.test/in/<h32>",
  "https://chat.example.test/<h32>/hooks/«<h32>»",
  "https://hooks.example.test/«<h32>»",
  "https://<h32>.hooks.example.test/status",
  "https://chat.example.test/hooks/«<h32>»/slack",
  "https://chat.example.test/hooks/«<h16>», then",
  "https://chat.example.test/hooks/<h12>",
  "https://hooks.zapier.com/hooks/catch/1234567/«3k<l5>»/",
  "https://hooks.zapier.com/hooks/catch/1234567/«k<l4>7»/",
  "https://hooks.zapier.com/hooks/standard/v2/my_zap_7/",
  `https://hc-ping.com/«${UUID}»`,
  `https://api.example.test/v1/keys/${UUID}`,
  "https://api.example.test/v1/keys/«<h32>»",
  "https://app.example.test/reset-password/«<h32>»",
  "https://app.example.test/password_reset/«<h32>»",
  "https://app.example.test/magic/«<h32>»",
  "https://app.example.test/magic-link/«<h32>»",
  "https://eth.alchemy.com/v2/«<h32>»",
  "https://dl.cloudsmith.io/«<l16>»/acme/repo",
  "https://cdn.example.test/hooks/<h32>.js",
  "https://hooks.json.example.test/in/«<h32>»",
  "https://git.example.test/hooks/commits/<h40>",
  "rtmp://rtmp.example.test/live/main-room-east-wing",
  "webhookUrl: https://chat.example.test/in/«<h32>»",
  "hook: http://a.test https://example.test/<h32>",
  ...["trigger", "triggers", "token", "tokens", "key", "invite", "verify"].map(
    (word) => `https://a.test/${word}/«<h32>»`,
  ),
  "rtmp://live.rtmp.example.test/app/«tame-mesh-alie-pko6»",
  "rtmp://live.rtmp.example.test/app/«tame-mesh-alie-6pko»",
  "rtmp://live.rtmp.example.test/app/main-room-east-2027",
])("a path that is the permission to use it: %j", expectMarked);
