// Credentials with no mark of their own, addresses that hold one, and key files.
import { base64, SECRET_UUID } from "./tokens.ts";

const UUID = "<h8>-<h4>-4<h3>-a<h3>-<h12>";

/** Random keys with no mark of their own: only a label or a header gives them away. */
export const UNPREFIXED = [
  ["aws-secret", "AWS_SECRET_ACCESS_KEY", "{b40}"],
  ["aws-session", "AWS_SESSION_TOKEN", "IQoJb3JpZ2luX2Vj{b600}"],
  ["azure-storage", "AZURE_STORAGE_KEY", "{b86}=="],
  ["datadog", "DD_API_KEY", "{h32}"],
  ["twilio", "TWILIO_AUTH_TOKEN", "{h32}"],
  ["cloudflare-legacy", "CF_API_TOKEN", "{u40}"],
  ["mistral", "MISTRAL_API_KEY", "{a32}"],
  ["cohere", "CO_API_KEY", "{a40}"],
  ["algolia", "ALGOLIA_ADMIN_KEY", "{h32}"],
  ["codecov", "CODECOV_TOKEN", SECRET_UUID],
  ["okta", "OKTA_API_TOKEN", "00{u40}"],
  ["oauth-client", "AUTH0_CLIENT_SECRET", "{u64}"],
  ["django", "DJANGO_SECRET_KEY", "{s50}"],
  ["rails", "SECRET_KEY_BASE", "{h128}"],
  ["laravel", "APP_KEY", "base64:{b43}="],
  ["signing", "JWT_SECRET", "{b43}="],
  ["encryption", "ENCRYPTION_KEY", "{h64}"],
  ["wireguard", "WG_PRIVATE_KEY", "{b43}="],
];

const whole = (value) => ({ value, secrets: [value] });
const words = (random, count, separator) => Array.from({ length: count }, () => random.word()).join(separator);
const capital = (word) => word[0].toUpperCase() + word.slice(1);

export const PASSWORDS = [
  ["password-random", "DB_PASSWORD", "{a20}"],
  ["password-short", "PGPASSWORD", "{a10}"],
  ["password-symbols", "ADMIN_PASSWORD", (r) => whole(r.fill("<L2><p1><s11><p1><a3>").value)],
  ["password-letters", "SMTP_PASS", "{w16}"],
  ["password-word-digits", "MYSQL_PWD", (r) => whole(r.word() + r.chars("d", 4))],
  ["password-human", "REDIS_PASSWORD", (r) => whole(`${capital(r.word())}${capital(r.word())}${r.chars("d", 2)}!`)],
  ["password-hyphenated", "LDAP_BIND_PASSWORD", (r) => whole(words(r, 4, "-"))],
  ["password-spaces", "KEY_PASSPHRASE", (r) => whole(words(r, 4, " "))],
];

const login = (scheme, user, rest, password = "{a18}") => `${scheme}://${[user, password].join(":")}@${rest}`;
const pairs = (separator, fields) =>
  Object.entries(fields)
    .map((pair) => pair.join("="))
    .join(separator);
const query = (url, fields) => `https://${url}?${pairs("&", fields)}`;

/** Addresses with a credential inside. Their variable names give nothing away. */
export const ADDRESSES = {
  "connection-string": [
    ["postgres", "DATABASE_URL", login("postgresql", "app", "db.acme.test:5432/orders")],
    ["postgres-escaped", "DATABASE_URL", login("postgres", "app", "db.acme.test/orders", "{a9}%40%23{a9}")],
    ["postgres-raw-at", "DATABASE_URL", login("postgres", "app", "db.acme.test/orders", "{a8}@{a10}")],
    ["sqlalchemy", "SQLALCHEMY_URL", login("postgresql+asyncpg", "app", "db:5432/orders")],
    ["mysql", "DATABASE_URL", login("mysql", "root", "10.0.4.12:3306/shop")],
    ["mongodb", "MONGO_URI", login("mongodb+srv", "svc", "cluster0.acme.test/app?retryWrites=true")],
    ["redis", "REDIS_URL", login("rediss", "", "cache.acme.test:6380/0")],
    ["amqp", "BROKER_URL", login("amqps", "worker", "mq.acme.test/jobs")],
    ["smtp", "MAILER_URL", login("smtp", "mailer%40acme.test", "smtp.acme.test:587")],
    ["http-proxy", "HTTPS_PROXY", login("http", "dana", "proxy.acme.test:3128")],
    ["git-remote", "REPO_URL", login("https", "deploy", "git.acme.test/team/app.git", "{h40}")],
    ["git-remote-user-only", "REPO_URL", "https://{h40}@git.acme.test/team/app.git"],
    ["jdbc", "JDBC_URL", `jdbc:postgresql://db.acme.test/orders?${pairs("&", { user: "app", password: "{a18}" })}`],
    ["jdbc-oracle", "JDBC_URL", "jdbc:oracle:thin:scott/{a14}@db.acme.test:1521/orcl"],
    ["go-mysql", "MYSQL_ADDR", "app:{a18}@tcp(db.acme.test:3306)/shop"],
    ["libpq", "PG_CONN", pairs(" ", { host: "db.acme.test", user: "app", password: "{a18}", dbname: "orders" })],
    [
      "sql-server",
      "SQL_CONN",
      pairs(";", { Server: "db.acme.test", "User Id": "sa", Password: "{a18}", Encrypt: "true" }),
    ],
    ["odbc", "ODBC_CONN", pairs(";", { DSN: "warehouse", UID: "etl", PWD: "{a18}" })],
    [
      "azure-storage-string",
      "STORAGE_CONN",
      pairs(";", {
        DefaultEndpointsProtocol: "https",
        AccountName: "acmeprod",
        AccountKey: "{b86}==",
        EndpointSuffix: "core.windows.net",
      }),
    ],
    [
      "azure-service-bus",
      "BUS_CONN",
      pairs(";", {
        Endpoint: "sb://acme.servicebus.windows.net/",
        SharedAccessKeyName: "send",
        SharedAccessKey: "{b43}=",
      }),
    ],
  ],
  "signed-url": [
    [
      "s3-presigned",
      "EXPORT_URL",
      query("acme.s3.amazonaws.com/q3.csv", {
        "X-Amz-Algorithm": "AWS4-HMAC-SHA256",
        "X-Amz-Expires": 3600,
        "X-Amz-Signature": "{h64}",
      }),
    ],
    [
      "gcs-signed",
      "EXPORT_URL",
      query("storage.googleapis.com/acme/q3.csv", { "X-Goog-Expires": 900, "X-Goog-Signature": "{h512}" }),
    ],
    [
      "azure-sas",
      "BLOB_URL",
      query("acme.blob.core.windows.net/q3.csv", {
        sv: "2024-11-04",
        sp: "r",
        se: "2027-01-01",
        sig: "{a20}%2B{a22}%3D",
      }),
    ],
    [
      "cloudfront-signed",
      "VIDEO_URL",
      query("cdn.acme.test/a.mp4", { Expires: 1799999999, Signature: "{a340}__", "Key-Pair-Id": "K<U13>" }),
    ],
    ["github-raw", "FILE_URL", query("raw.githubusercontent.com/acme/app/main/a.md", { token: "GHSAT0AAAAAA{z28}" })],
    ["reset-link", "LINK", query("app.acme.test/reset", { uid: 42, token: "{u43}" })],
  ],
  webhook: [
    ["slack-webhook", "SLACK_URL", "https://hooks.slack.com/services/T<U10>/B<U10>/{a24}"],
    ["discord-webhook", "ALERTS_URL", "https://discord.com/api/webhooks/1<d18>/{u68}"],
    [
      "teams-webhook",
      "TEAMS_URL",
      `https://acme.webhook.office.com/webhookb2/${UUID}@${UUID}/IncomingWebhook/{h32}/${UUID}`,
    ],
    [
      "google-chat-webhook",
      "CHAT_URL",
      query("chat.googleapis.com/v1/spaces/AAAA<a7>/messages", { key: "AIzaSy{u33}", token: "{u43}" }),
    ],
    ["telegram-url", "NOTIFY_URL", "https://api.telegram.org/bot7<d9>:AA{u33}/sendMessage"],
  ],
};

export const COOKIES = [
  ["django-cookie", "sessionid", "{l32}"],
  ["express-cookie", "connect.sid", "s%3A{u32}.{a43}"],
  ["java-cookie", "JSESSIONID", "{H32}"],
  ["php-cookie", "PHPSESSID", "{l26}"],
  ["github-cookie", "user_session", "{u48}"],
  ["auth-cookie", "__Secure-auth-token", "{u64}"],
];

const armour = (edge, label) => `-----${edge} ${label}-----`;

/** A key file: the format's true opening bytes, then random ones. Each body line is a secret. */
const keyFile =
  (label, openingHex, size, { width = 64, headers = [] } = {}) =>
  (random) => {
    const opening = Buffer.from(openingHex, "hex");
    const body = base64(Buffer.concat([opening, random.bytes(size - opening.length)]));
    const lines = body.match(new RegExp(`.{1,${width}}`, "g"));
    const fixed = Math.ceil((opening.length * 4) / 3);
    return {
      value: [
        armour("BEGIN", label),
        ...headers.map((line) => random.fill(line).value),
        ...lines,
        armour("END", label),
      ].join("\n"),
      secrets: lines.map((line, index) => line.slice(Math.max(0, fixed - index * width)).replace(/=+$/, "")),
    };
  };

const OPENSSH_OPENING = Buffer.from(
  "openssh-key-v1\0\0\0\0\x04none\0\0\0\x04none\0\0\0\0\0\0\0\x01\0\0\0\x33\0\0\0\x0bssh-ed25519\0\0\0\x20",
).toString("hex");
const PUTTY = [
  "PuTTY-User-Key-File-3: ssh-rsa",
  "Encryption: none",
  "Comment: deploy",
  "Public-Lines: 2",
  "AAAAB3NzaC1yc2EAAAADAQABAAABAQ<b34>",
  "<b64>",
  "Private-Lines: 4",
  "{b64}",
  "{b64}",
  "{b64}",
  "{b40}",
  "Private-MAC: <h64>",
];

export const KEY_FILES = [
  ["pem-rsa", "TLS_KEY", keyFile("RSA PRIVATE KEY", "308204a40201000282010100", 1192)],
  [
    "pem-pkcs8",
    "SIGNER",
    keyFile("PRIVATE KEY", "308204bd020100300d06092a864886f70d0101010500048204a7308204a30201000282010100", 1217),
  ],
  ["pem-ec", "APNS_P8", keyFile("EC PRIVATE KEY", "30770201010420", 121)],
  ["pem-ed25519", "SIGNER", keyFile("PRIVATE KEY", "302e020100300506032b657004220420", 48)],
  ["pem-encrypted", "TLS_KEY", keyFile("ENCRYPTED PRIVATE KEY", "3082052d305706092a864886f70d01050d", 1329)],
  [
    "pem-legacy-encrypted",
    "TLS_KEY",
    keyFile("RSA PRIVATE KEY", "", 1200, { headers: ["Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,<H32>", ""] }),
  ],
  ["openssh", "DEPLOY_IDENTITY", keyFile("OPENSSH PRIVATE KEY", OPENSSH_OPENING, 250, { width: 70 })],
  ["pgp", "RELEASE_GPG", keyFile("PGP PRIVATE KEY BLOCK", "95039804", 1800, { headers: [""] })],
  ["putty", "DEPLOY_PPK", PUTTY.join("\n")],
];
