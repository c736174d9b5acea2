// The places a credential turns up in an agent transcript.
//
// A context takes one drawn credential, { name, value, secrets }, and returns its text.
// Where the place re-encodes the value it returns { text, secrets }, with the secrets as
// they now read. It returns nothing when the value could not be written there.

const lower = (name) => name.toLowerCase();
const camel = (name) => lower(name).replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const kebab = (name) => lower(name).replaceAll("_", "-");
const shell = (value) => (/^[\w@%+=:,./~-]+$/.test(value) ? value : `'${value}'`);
const yaml = (value) => (/^\w[\w+=./~-]*$/.test(value) ? value : `"${value}"`);
const xml = (value) => value.replaceAll("&", "&amp;");
const pretty = (value) => JSON.stringify(value, null, 2);
const lines = (...parts) => parts.join("\n");
const eachLine = (text, change) => text.split("\n").map(change).join("\n");
const numbered = (text, mark) => eachLine(text, (line, index) => `${String(index + 1).padStart(6)}${mark}${line}`);
const dotenv = ({ name, value }) => lines("NODE_ENV=production", `${name}=${shell(value)}`, "PORT=8080");
const colour = (code, text) => `\x1b[${code}m${text}\x1b[0m`;

/** For places that end a value at the first space. */
const oneWord = (context) => (item) => (item.value.includes(" ") ? undefined : context(item));

/** For places that escape the value. */
const escaped = (encode, context) => (item) => ({
  text: context({ ...item, value: encode(item.value) }),
  secrets: item.secrets.map(encode),
});

/** Puts `plain` in base64. The secrets become the characters that depend on them alone. */
function inBase64(item, plain, place, width = Infinity) {
  const encoded = Buffer.from(plain).toString("base64");
  const rows = (from, to) => {
    const end = Math.min(to, (Math.floor(from / width) + 1) * width);
    return from < to ? [encoded.slice(from, end), ...rows(end, to)] : [];
  };
  const secrets = item.secrets.flatMap((secret) => {
    const start = plain.indexOf(secret);
    return rows(Math.ceil((start * 4) / 3), Math.floor(((start + secret.length) * 4) / 3));
  });
  return { text: place(rows(0, encoded.length).join("\n")), secrets };
}

const base64Aligned = (alignment) => (item) => {
  let plain = dotenv(item);
  while (plain.indexOf(item.value) % 3 !== alignment) plain = `\n${plain}`;
  return inBase64(item, plain, (encoded) => `echo ${encoded} | base64 -d > .env`);
};

const kubernetesSecret = (item) =>
  inBase64(item, item.value, (encoded) =>
    lines(
      "apiVersion: v1",
      "data:",
      `  ${item.name}: ${encoded}`,
      "kind: Secret",
      "metadata:",
      "  name: app",
      "type: Opaque",
    ),
  );

/** The value sits beside its name. */
export const LABELLED = {
  "env-dump": ({ name, value }) => lines("SHELL=/bin/bash", `${name}=${value}`, "LANG=C.UTF-8"),
  "shell-export": ({ name, value }) => `export ${name}='${value}' && npm run deploy`,
  dotenv,
  yaml: ({ name, value }) =>
    lines("service:", "  retries: 3", `  ${lower(name)}: ${yaml(value)}`, "  region: eu-west-1"),
  toml: ({ name, value }) => lines("[service]", `${lower(name)} = "${value}"`, "retries = 3"),
  json: ({ name, value }) => pretty({ region: "eu-west-1", [camel(name)]: value, retries: 3 }),
  xml: escaped(xml, ({ name, value }) => lines("<server>", `  <${camel(name)}>${value}</${camel(name)}>`, "</server>")),
  "xml-attribute": escaped(xml, ({ name, value }) => `<add key="${camel(name)}" value="${value}" />`),
  hcl: ({ name, value }) => lines(`variable "${lower(name)}" {`, "  type    = string", `  default = "${value}"`, "}"),
  ini: ({ name, value }) => lines("[default]", `${lower(name)} = ${value}`, "output = json"),
  "name-value-pair": ({ name, value }) => lines("env:", `  - name: ${name}`, `    value: ${yaml(value)}`),
  "source-code": ({ name, value }) => `const ${camel(name)}: string = '${value}';`,
  "code-fallback": ({ name, value }) => `setting = os.environ.get("${name}", "${value}")`,
  "cli-flag": ({ name, value }) => `deploy --env prod --${kebab(name)} ${shell(value)} --verbose`,
  "docker-env": ({ name, value }) => `docker run --rm -e ${name}=${shell(value)} acme/app:1.4`,
  "read-tool": (item) => numbered(dotenv(item), "→"),
  diff: ({ name, value }) =>
    lines("--- a/.env", "+++ b/.env", "@@ -1,2 +1,2 @@", " PORT=8080", `-${name}=${shell(value)}`, `+${name}=`),
  grep: ({ name, value }) => `./deploy/prod.env:14:${name}=${shell(value)}`,
  "markdown-table": ({ name, value }) =>
    lines("| Variable | Value |", "| --- | --- |", `| \`${name}\` | \`${value}\` |`),
  "nested-json": ({ name, value }) => JSON.stringify({ status: 200, body: pretty({ [camel(name)]: value }) }),
  "tool-arguments": ({ name, value }) => JSON.stringify({ project: "billing", [lower(name)]: value }),
  "ansi-label": ({ name, value }) => `  ${colour("34;1", `"${lower(name)}"`)}: ${colour("0;32", `"${value}"`)}`,
  "url-encoded": escaped(
    encodeURIComponent,
    ({ name, value }) => `GET /login?next=%2Fsetup%3F${lower(name)}%3D${value}%26step%3D2 302`,
  ),
  "base64-0": base64Aligned(0),
  "base64-1": base64Aligned(1),
  "base64-2": base64Aligned(2),
  "base64-wrapped": (item) => inBase64(item, dotenv(item), (encoded) => lines("$ base64 .env", encoded), 76),
  "k8s-secret": kubernetesSecret,
  "repeated-bare": (item) => `${dotenv(item)}\n\nI tried ${item.value} against staging and it was refused.`,
};

/** Nothing names the value, so these are only for kinds that can be told by shape. */
export const BARE = {
  stdout: ({ value }) => value,
  prose: ({ value }) => `Try it again with ${value}, the old one expired.`,
  "sentence-end": ({ value }) => `I swapped it for ${value}. Does the build pass now?`,
  "call-argument": ({ value }) => `const client = new Client("${value}");`,
  "read-tool-bare": ({ value }) => numbered(value, "\t"),
  "escaped-newline": ({ value }) => JSON.stringify({ output: `Created. Copy it now:\n${value}\nDone.` }),
  "ansi-bare": ({ value }) => `Created ${colour("1;32", value)}`,
};

/** An API credential on its way to a server. */
export const SENT = {
  "curl-bearer": oneWord(({ value }) =>
    lines("curl -s https://api.acme.test/v1/me \\", `  -H 'Authorization: Bearer ${value}'`),
  ),
  "curl-header": ({ value }) => `curl -H 'x-api-key: ${value}' https://api.acme.test/v1/me`,
  "http-trace": oneWord(({ value }) =>
    lines("> GET /v1/me HTTP/2", `> authorization: Bearer ${value}`, "> accept: */*"),
  ),
  "query-string": escaped(
    encodeURIComponent,
    ({ value }) => `GET https://api.acme.test/v1/items?api_key=${value}&limit=20`,
  ),
};

const withUser = (item) => ["deploy", item.value].join(":");

/** A tool's own syntax says that the value is a password. */
export const LOGIN = {
  "curl-user": (item) => `curl -s -u ${shell(withUser(item))} https://ci.acme.test/api/json`,
  "mysql-p": ({ value }) => `mysql -h db.acme.test -u root -p${shell(value)} shop`,
  "password-flag": ({ value }) => `mongosh --username app --password ${shell(value)}`,
  "docker-login": ({ value }) => `docker login -u deploy -p ${shell(value)} registry.acme.test`,
  "password-stdin": ({ value }) => `echo ${shell(value)} | docker login -u deploy --password-stdin`,
  sshpass: ({ value }) => `sshpass -p ${shell(value)} ssh deploy@10.0.4.12`,
  "redis-cli": ({ value }) => `redis-cli -h cache.acme.test -a ${shell(value)} ping`,
  "openssl-pass": ({ value }) => `openssl pkcs12 -in app.p12 -passin ${shell(`pass:${value}`)}`,
  "sql-create-user": ({ value }) => `CREATE USER app WITH PASSWORD '${value}';`,
  "sql-identified-by": ({ value }) => `ALTER USER 'app'@'%' IDENTIFIED BY '${value}';`,
  "keyword-argument": ({ value }) => `conn = psycopg.connect(host="db", user="app", password="${value}")`,
  "prose-password": ({ value }) =>
    `Log in as admin, the password is ${value.includes(" ") ? `"${value}"` : value} for now.`,
  netrc: oneWord(({ value }) => lines("machine git.acme.test", "  login deploy", `  password ${value}`)),
  pgpass: ({ value }) => lines("$ cat ~/.pgpass", `db.acme.test:5432:orders:app:${value}`),
  "basic-header": (item) => inBase64(item, withUser(item), (encoded) => `Authorization: Basic ${encoded}`),
  "docker-config": (item) =>
    inBase64(item, withUser(item), (auth) => pretty({ auths: { "registry.acme.test": { auth } } })),
  "npmrc-auth": (item) => inBase64(item, withUser(item), (encoded) => `//npm.acme.test/:_auth=${encoded}`),
};

/** Files that hold one sort of credential, with the kinds found in each. */
export const HOME_FILES = [
  [
    "npmrc",
    ["npm", "github-classic", "artifactory-reference", "codecov"],
    ({ value }) => `//packages.acme.test/:_authToken=${value}`,
  ],
  ["pypirc", ["pypi"], ({ value }) => lines("[pypi]", "username = __token__", `password = ${value}`)],
  [
    "git-credentials",
    ["github-classic", "github-fine-grained", "gitlab-personal"],
    (item) => `https://${withUser(item)}@git.acme.test`,
  ],
  [
    "kubeconfig",
    ["jwt-rs256", "openshift", "okta"],
    ({ value }) => lines("users:", "- name: admin", "  user:", `    token: ${value}`),
  ],
  [
    "sts-output",
    ["aws-secret"],
    ({ value }) => pretty({ Credentials: { SecretAccessKey: value, Expiration: "2027-01-01T00:00:00Z" } }),
  ],
  ["aws-configure", ["aws-secret"], ({ value }) => `aws configure set aws_secret_access_key ${value}`],
  [
    "wireguard-config",
    ["wireguard"],
    ({ value }) => lines("[Interface]", `PrivateKey = ${value}`, "Address = 10.8.0.2/32"),
  ],
];

export const COOKIE = {
  "cookie-header": ({ name, value }) => `Cookie: theme=dark; ${name}=${value}; lang=en`,
  "set-cookie": ({ name, value }) => lines("< HTTP/2 200", `< set-cookie: ${name}=${value}; Path=/; HttpOnly; Secure`),
  "curl-cookie-header": ({ name, value }) => `curl -H 'Cookie: ${name}=${value}' https://app.acme.test/me`,
  "curl-cookie-flag": ({ name, value }) => `curl -b '${name}=${value}' https://app.acme.test/me`,
  "cookie-jar": ({ name, value }) => ["#HttpOnly_app.acme.test", "FALSE", "/", "TRUE", "0", name, value].join("\t"),
  "browser-state": ({ name, value }) => pretty({ cookies: [{ name, value, domain: "app.acme.test", httpOnly: true }] }),
};

/** Keeps some lines of a key file, as `head` and `tail` do. */
const cut = (from, to) => (item) => {
  const text = item.value.split("\n").slice(from, to).join("\n");
  return { text, secrets: item.secrets.filter((secret) => text.includes(secret)) };
};
const unlessPutty = (context) => (item) => (item.value.startsWith("PuTTY") ? undefined : context(item));

export const KEY_FILE = {
  "key-cat": ({ value }) => value,
  "key-heredoc": ({ value }) => lines("cat > deploy.key <<'END'", value, "END"),
  "key-crlf": ({ value }) => value.replaceAll("\n", "\r\n"),
  "key-read-tool": ({ value }) => numbered(value, "→"),
  "key-diff": ({ value }) =>
    lines(
      "+++ b/certs/server.key",
      eachLine(value, (line) => `+${line}`),
    ),
  "key-grep": ({ value }) => eachLine(value, (line, index) => `certs/server.key-${index + 1}-${line}`),
  "key-yaml": ({ name, value }) =>
    lines(
      `${lower(name)}: |`,
      eachLine(value, (line) => `  ${line}`),
    ),
  "key-dotenv": ({ name, value }) => `${name}=${JSON.stringify(value)}`,
  "key-flattened": ({ value }) => value.replaceAll("\n", " "),
  "key-concatenated": ({ value }) => `const pem =\n${eachLine(value, (line) => `  '${line}\\n' +`)}\n  '';`,
  "key-service-account": unlessPutty(({ value }) =>
    pretty({ type: "service_account", private_key_id: "k1", private_key: `${value}\n` }),
  ),
  "key-no-end": cut(0, -2),
  "key-no-begin": unlessPutty(cut(-4)),
  "key-k8s-secret": kubernetesSecret,
  "key-kubeconfig": unlessPutty((item) =>
    inBase64(item, item.value, (encoded) => lines("- name: admin", "  user:", `    client-key-data: ${encoded}`)),
  ),
};
