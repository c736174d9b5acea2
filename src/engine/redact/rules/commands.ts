// Passwords that only a tool's own syntax gives away. Flags that say what they hold are left to the labels.
import { identifies } from "../judge/names.ts";
import { isCredential, isPassword, isStriking } from "../judge/values.ts";
import { argumentAt, inFull, restOf, type Value } from "./reading.ts";
import { type Finder, matchAt, type Rule, skip } from "./rule.ts";

const ID = "password-argument";
const REACH = 400;

/** The command so far, across continued lines. */
function commandBefore(text: string, at: number): string {
  const before = text.slice(Math.max(0, at - REACH), at).replace(/[\\`^]\r?\n/g, " ");
  const starts = ["\n", " && ", "| ", "; "].map((mark) => before.lastIndexOf(mark));
  return before.slice(Math.max(...starts) + 1);
}

const tools = (names: string) => new RegExp(`(?<![\\w-])(?:${names.split(/\s+/).join("|")})(?:\\.exe|\\.sh)?(?:\\s|$)`);

/** For each short flag, the tools that take a password after it. */
const PASSWORD_FLAGS: Record<string, RegExp> = {
  p: tools(`mongo\\w* sshpass(?=\\s*$) (?<!gh\\sauth\\s)login 7z[ar]? (?:un)?rar influx cqlsh cypher-shell beeline rabbitmqadmin useradd
    usermod wmiexec\\S* psexec\\S* evil-winrm crackmapexec nxc ncftp\\w* iscsiadm unlock-keychain create-keychain
    set-keychain-password pk12util arangosh couchbase-cli cbq hdbsql rdesktop kcadm esxcli snowsql`),
  P: tools(`sqlcmd bcp osql isql tsql sqsh (?:un)?zip ipmitool mosquitto_[ps]ub security\\simport mqtt\\w* xz-crypt`),
  a: tools("(?:redis|valkey|keydb)-(?:cli|benchmark)"),
  w: tools("ldap\\w+ add-(?:generic|internet)-password dsconf vsql"),
  k: tools("openssl\\s(?:enc|aes\\S+|des\\S*) set-key-partition-list nuget\\spush"),
  K: tools("openssl\\s(?:enc|aes\\S+)"),
  s: tools("slappasswd"),
  c: tools("snmp\\w+"),
  A: tools("snmp\\w+"),
  X: tools("snmp\\w+"),
  N: tools("ssh-keygen"),
};
/** These read `-p secret` as a database's name, so only a joined value is a password. */
const JOINED_ONLY = tools("mysql\\w* mariadb[\\w-]* mycli");
const USER_FLAG = /\s(?:-[uUl]|--user(?:name)?)[ =]?["']?[A-Za-z_]/;
const PORT_OR_PATH = /^(?:\$\w+:)?[\d.:]+(?:\/\w+)?$|\/[\w.-]+\//;

const afterShortFlag: Finder = (text, at, found) => {
  const flag = text.charAt(at + 2);
  const isJoined = !/[ =]/.test(text.charAt(at + 3));
  const value = argumentAt(text, at + (isJoined ? 3 : 4));
  if (value.text.length < 3 || (!value.quoted && value.text.startsWith("-"))) return undefined;
  const command = commandBefore(text, at);
  const isListed =
    PASSWORD_FLAGS[flag]?.test(command) && (!isJoined || value.quoted || !/^[a-z]{1,12}(?:-[a-z]+)?$/.test(value.text));
  const isMysql = flag === "p" && JOINED_ONLY.test(command);
  const isLogin = () =>
    /[pP]/.test(flag) &&
    !isJoined &&
    USER_FLAG.test(command) &&
    !PORT_OR_PATH.test(value.text) &&
    isCredential(value.text, "password", "loose");
  if ((isMysql ? isJoined : isListed) ? isPassword(value.text) : isLogin()) found(inFull(text, value));
  return undefined;
};

/** A registry's token runs to thousands of characters. */
const ARGUMENT = String.raw`(?:'[^'\n]{0,8192}'|"[^"\n]{0,8192}"|[^\s|;&]+)`;
const FLAGS = String.raw`(?: --?[\w-]{1,30}){0,6}`;

/** Enough of a long argument to judge it by. Some patterns take quadratic time. */
const endsOf = (argument: string) => (argument.length > 256 ? argument.slice(0, 128) + argument.slice(-128) : argument);

/** `lead` runs from the keyword to the password. In it, ARG stands for any one argument and FLAGS for some flags. */
function after(
  keywords: string[],
  lead: RegExp,
  catches: string[],
  spares: string[],
  pick = (value: Value): Value | undefined => value,
): Rule {
  let pattern: RegExp | undefined;
  return {
    id: ID,
    keywords,
    find(text, at, found) {
      pattern ??= new RegExp(lead.source.replaceAll("ARG", ARGUMENT).replaceAll("FLAGS", FLAGS), `${lead.flags}y`);
      const match = matchAt(pattern, text, at);
      const value = match && pick(argumentAt(text, at + match[0].length));
      if (!value || !(value.quoted || !value.text.startsWith("-")) || !isPassword(endsOf(value.text))) return undefined;
      const span = inFull(text, value);
      found(span);
      return span.end > value.end ? span.end : undefined;
    },
    catches,
    spares,
  };
}

/** A name said twice, a user's and a group's number, or one variable that holds a colon. */
const NO_PAIR = /^(?:(\w+):\1|\d+:\d+|\$(?:env:|(?!\w+:|\{\w+\}:))\S+)$/;

function isHarmlessJson(text: string): boolean {
  const holdsPassword = (part: string, index: number, parts: string[]) => {
    const mayBeChosen = /^: ?$/.test(parts[index - 1] ?? "") && !identifies(parts[index - 2] ?? "");
    return isCredential(part, "password", mayBeChosen ? "firm" : "loose");
  };
  return /^\[?\{"/.test(text) && !text.split('"').some(holdsPassword);
}

const afterUser = (value: Value): Value | undefined => {
  const offset = skip(/[^\s:%,]{0,128}[:%,](?!\/\/)/y, value.text, 0);
  return offset > 0 && !NO_PAIR.test(value.text) && !isHarmlessJson(value.text) ? restOf(value, offset) : undefined;
};

export const COMMAND_RULES: Rule[] = [
  {
    id: ID,
    keywords: [..."pawkscxn"].map((flag) => ` -${flag}`),
    find: afterShortFlag,
    catches: [
      "mysql -u root -p«{a12}» shop",
      "docker login -u deploy -p '«{a6} {d4}»' registry.example.test",
      "sshpass -p «sunflower» ssh -p 2222 deploy@host",
      "redis-cli -h cache \\\n  -a «{a12}» ping",
      "docker login -u AWS -p «{a5000}» registry.example.test",
      "docker login -u AWS -p «{h1100}!{h40}» registry.example.test",
      "anytool -u dana -p «{a12}»",
    ],
    spares: [
      "mysql -u root -p shop",
      "mkdir -p build/output",
      "docker run -u app -p $PORT:80 app",
      "docker run -u app -p 8080:80 app",
      'redis-cli -a "$PASSWORD"',
    ],
  },
  after(
    [" -u", " -a", " --user", " --proxy-user", " --auth", "creds", " --basic"],
    /(?= -[uUa]| --|creds)(?<=\b(?:curl|https?|xh|lftp|smbclient|rpcclient|winexe|skopeo|podman|buildah|etcdctl|ab|hey|ngrok)\b(?:[^\n]|\\\r?\n){0,400})(?: -[uUa] ?|[ a-z-]{5,14}[ =])/,
    ["curl -s -u deploy:«{a12}» https://example.test", "smbclient //host/share -U 'dana%«{a12}»'"],
    ['curl -u "$USER:$PASSWORD" https://example.test', "docker run -u 1000:1000 app"],
    afterUser,
  ),
  after(
    [" -u"],
    /(?<=\bcurl\b(?:[^\n]|\\\r?\n){0,400}) -u ?(?=["']?[\w-]{20,200}:["'\s])/,
    ["curl -u «{h32}»: https://example.test"],
    ["curl -u $STRIPE_KEY: https://example.test"],
    (value) => ({ ...value, end: value.end - 1, text: value.text.slice(0, -1) }),
  ),
  after(
    ["echo ", "printf "],
    /\w{1,24}FLAGS(?: ["']%s(?:\\n)?["'])? (?=ARG ?\|[^\n|]{0,200}?(?:\w-stdin|passwd --stdin|sudo -\w?S|--with-token|passphrase-fd|\bkinit|\b(?:smb)?passwd\b|cryptsetup|\bsecrets? (?:set|put|create)))/,
    [
      "echo '«{a12}»' | docker login -u deploy --password-stdin",
      "echo «{a12}» | sudo -S reboot",
      "echo «{a5000}» | docker login --password-stdin",
      "echo '«{a240}! {a9}»' | gh secret set KEY",
    ],
    ['echo "$TOKEN" | docker login --password-stdin', "echo {a12} | wc -c"],
  ),
  after(
    ["echo ", "printf "],
    /(?:echo|printf)FLAGS (?=ARG ?\| ?(?:sudo )?(?:chpasswd|base64))/,
    [
      "echo 'deploy:«{a12}»' | chpasswd",
      "echo -n 'dana@example.test:«{a240}»' | base64",
      `echo '{"admin":«"K{a9}42"}»' | base64`,
      `echo '{"admin":«"sunflower"}»' | base64`,
    ],
    ["echo 'Note: hello' | base64", `echo '{"name":"orders","replicas":3}' | base64`],
    afterUser,
  ),
  after(
    ["<<<"],
    /(?<=(?:-stdin|sudo -S|--with-token|passphrase-fd|kinit)[^\n]{0,120})<<< ?/,
    ["docker login --password-stdin <<< '«{a12}»'"],
    ["grep x <<< '{a12}'"],
  ),
  after(
    ["htpasswd", "mosquitto_passwd"],
    /\w{1,24}(?: -[a-zA-Z]{1,8}(?: \d{1,4})?){0,4}(?:(?<= -\w{0,24}n\w{0,24}(?: \d{1,4}| -\w{1,24}){0,3})| ARG)(?<= -\w{0,24}b[^\n]{0,240}) ARG /,
    ["htpasswd -bc .htpasswd dana «{a12}»", "htpasswd -nbB dana «{a12}»"],
    ["htpasswd -c .htpasswd dana"],
  ),
  after(
    ["add_user ", "change_password ", "authenticate_user ", "net user ", "wpa_passphrase ", "net use "],
    /(?:net use(?: \w:)? \\\S{1,200}(?: \/user:\S{1,80})?|(?<=ctl )\w{1,24} ARG|(?:net user|wpa_passphrase) ARG) (?!\/)/,
    ["rabbitmqctl add_user app «{a12}»", "net user dana «{a12}» /add"],
    ["net user dana /delete", "add_user adds someone new"],
  ),
  after(
    ["ConvertTo-SecureString", "mysqladmin", "openssl passwd", "set-initial-password", "mc alias set"],
    /(?:ConvertTo-SecureStringFLAGS|mysqladmin[^\n]{0,120} password|openssl passwd(?:FLAGS -salt ARG)?FLAGS|set-initial-password|mc alias set ARG ARG ARG) /,
    ["ConvertTo-SecureString '«{a12}»' -AsPlainText -Force", "mysqladmin -u root password «sunflower»"],
    ["ConvertTo-SecureString $plain -AsPlainText"],
  ),
  after(
    [" pass:", " 'pass:", ' "pass:'],
    /(?<=-pass(?:in|out|word)?) (?=["']?pass:)/,
    ["openssl rsa -in key.pem -passin pass:«sunflower»"],
    ["openssl rsa -passin pass:$PASSWORD"],
    (value) => restOf(value, "pass:".length),
  ),
  after(
    ["/p:", "/p ", "/rp "],
    /(?<=\b(?:\w?freerdp|signtool|cmdkey|schtasks)\b[^\n]{0,300} )\/r?p[: ]/,
    ["xfreerdp /u:dana /p:«{a12}» /v:host", "schtasks /create /ru svc /rp «{a12}» /tr job.bat"],
    ["msbuild /p:Configuration=Release"],
  ),
  after(
    ['"-p', "'-p"],
    /(?<=\b(?:mysql|mariadb)[^\n]{0,200}, ?)["']-p/,
    ['run(["mysql", "-uroot", "-p«{a12}»"])'],
    ['run(["mysql", "-p", "shop"])'],
  ),
  after(
    [" login ", " auth ", " -t "],
    /(?:(?<=\b(?:cargo|vault|wandb|snyk|bao)) \w{4,5}|(?<=\bcf) auth ARG|(?<=(?:^|["'])[Aa]?\d{1,4}) LOGIN ARG|(?<=\b(?:doctl|vercel|codecov|influx|coveralls)\b[^\n]{0,200}) -t) /m,
    ["vault login «{h8}-{h4}-{h4}-{h4}-{h12}»", "codecov -t «{h32}»", "a1 LOGIN dana «K{a9}42»"],
    ["cargo login registry", "docker build -t app:1 ."],
    (value) => (isStriking(value.text, "password") ? value : undefined),
  ),
  after(
    ["identified "],
    /(?<=\b(?:user|role|grant)\b[^.]{0,20}(?:[\s\S]{0,160}['"`%])?\s+|@\S{1,200}\s+)identified (?:with \w{1,40} )?(?:by|as) (?:password )?(?=["']|\S{1,200};|\w{0,24}\d)/i,
    ["ALTER USER app IDENTIFIED BY '«{a12}»';"],
    ["Each row is identified by position."],
  ),
  after(
    ["auth "],
    /(?<=(?:^|\d> |redis-cli[^\n]{0,80} ))(?:AUTH|(?<=> )auth) (?!PLAIN|LOGIN|TLS|CRAM|XOAUTH)(?:\w{1,40} (?=\S{1,200}\r?$))?(?=\S{1,200}\r?$)/m,
    ["127.0.0.1:6379> AUTH «{a12}»"],
    ["AUTH LOGIN", "AUTH is not enabled here"],
  ),
  after(
    ["-key ", "createUser ", " AES "],
    /(?:(?<=message-digest|authentication)-key \d{1,5} md5(?: [07])?|createUser \S{1,40} (?:MD5|SHA\S{0,4})|(?= AES)(?<=createUser [^\n]{1,200}) AES) /,
    ["ip ospf message-digest-key 1 md5 «{a12}»", "createUser monitor SHA «{a12}» AES «{a12}»"],
    ["ntp authentication-key 1 md5 <key>"],
  ),
  after(
    ["connect to ", " -setcookie "],
    /(?:connect to \w{1,40} user \w{1,40} using| -setcookie) /i,
    ["db2 connect to sample user app using «{a12}»", "erl -setcookie «{U20}»"],
    ["erl -setcookie $COOKIE", "Connect to the user service using TLS."],
    (value) => (isCredential(value.text, "password", "loose") ? value : undefined),
  ),
  after(
    [" --cert "],
    /(?<=\bcurl\b(?:[^\n]|\\\r?\n){0,400}) --cert (?=["']?[\w./~-]{1,120}\.(?:p12|pfx|pem):)/,
    ["curl --cert client.p12:«{a12}» https://example.test"],
    ["curl --cert client.pem https://example.test"],
    afterUser,
  ),
  after(
    ["snmp-server community ", "rocommunity ", "rwcommunity ", "key-string ", "isakmp key ", "-server key "],
    /[\w-]{1,24} (?:(?:community|key) )?(?:[067] )?/,
    ["snmp-server community «{a12}» RO"],
    ["snmp-server community public RO"],
  ),
];
