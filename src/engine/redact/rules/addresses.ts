// Credentials inside URLs and connection strings. The reader still needs the host, so only the credential goes.
import { isUuid } from "../judge/texture.ts";
import { isCredential, isGenerated, isPassword } from "../judge/values.ts";
import { byPattern, lineBefore, matchAt, type Rule } from "./rule.ts";

const IN_GROUPS = /^(?=.*[a-z]\d|.*\d[a-z])[a-z\d]{4}(?:-[a-z\d]{4}){3,7}$/;
const isLongAndRandom = (value: string) => isCredential(value, "hint") || IN_GROUPS.test(value);

/** Addresses whose path is the permission to use them. */
const CAPABILITY =
  /^:\/\/[^/]{0,80}(?:rtmp|dl\.cloudsmith)|hook|integrations\/deploy|\/(?:triggers?|tokens?|keys?|secret|reset|reset[-_]password|password[-_]reset|invite|magic(?:[-_]link)?|verify|confirm|ping|heartbeat|push)\/|infura\.io|alchemy(?:api)?\.|quiknode\.|chainstack\.|ankr\.com|hc-ping\.|getblock\.|sumologic\.com\/receiver|pagerduty\.com\/integration/i;
const PUBLIC_PATH =
  /\/(?:commits?|blob|tree|compare|assets|static|chunks|raw|-)\/|\.(?:m?js|css|png|map|html|md|json)$/;
const URL_PATH = /:\/\/[^\s"'`<>?#)\]\\]{20,600}/y;

export const ADDRESS_RULES: Rule[] = [
  {
    id: "url-password",
    keywords: ["://"],
    // People leave `@`, `#` and `/` unescaped, so the password runs to the last `@` before a host.
    find: byPattern(
      /:\/\/(?:\[redacted:\.{1,60}\]|[^\s:/"'<>[]{0,128}):(?!\d{1,5}(?:[/?#,"'\s]|$)|\$\{\w+\}\/)(?<secret>[^\s"'`<>/@]{1,64}@[^\s"'`<>/.:@]{1,64}\/[^\s"'`<>/@]{1,64}(?=@[\w-]+[.:/])|[^\s"'`<>/]{1,2048}|(?:(?!:\/\/)[^\s"'`<>@]){1,128})@(?=[\w[${<%/*])/dy,
      isPassword,
    ),
    catches: [
      "redis://:«{a12}»@cache",
      "postgres://app:«{a4}@{a9}/{a9}»@db.example.test/main",
      "postgres://app:«{a6}@{a6}»@db/main",
      "amqp://app:«k{a6}/{a6}»@mq",
      "postgres://app:«K{a4}***{a5}7»@db",
      "mysql://root:«sunflower»@db",
    ],
    spares: ["https://example.test:8080/a@b", "postgres://app:${PASSWORD}@db", "postgres://user:password@host/db"],
  },
  {
    id: "url-token",
    keywords: ["://"],
    find: byPattern(/:\/\/(?<secret>[\w.~%+=-]{16,512})(?::[\w-]{0,64})?@[\w[]/dy, isLongAndRandom),
    catches: ["https://«{h40}»@git.example.test/app.git", "https://«{a32}»:x-oauth-basic@git.example.test"],
    spares: ["ssh://continuous-delivery@git.example.test"],
  },
  {
    id: "url-password",
    keywords: ["@tcp(", "@unix("],
    find: byPattern(/(?<=[\w-]:(?<secret>[^\s:"'`]{1,128}))@/dy, isPassword),
    catches: ["app:«{a12}»@tcp(db:3306)/shop"],
    spares: ["%s:%s@tcp(%s)/%s"],
  },
  {
    id: "url-password",
    keywords: ["jdbc:oracle", "sqlplus", "expdp", "impdp", "sqlldr", "rman target", "connect "],
    find: byPattern(
      /(?:jdbc:oracle:\w{1,8}:|(?!connect (?!\w{1,40}\/\S{1,128}@))[a-z]{4,7}(?: target)?(?: -\w{1,12}){0,3} (?:userid=)?["']?)\w{1,40}\/"?(?<secret>[^\s@"']{1,128})/diy,
      isPassword,
    ),
    catches: ["jdbc:oracle:thin:scott/«{a12}»@db:1521/orcl", "sqlplus -s scott/«{a12}»@orcl"],
    spares: ["sqlplus / as sysdba", "jdbc:oracle:thin:@db:1521/orcl"],
  },
  {
    id: "url-signature",
    keywords: ["signature=", "sig=", "hmac=", "code="],
    find: byPattern(
      /(?:(?<=[?&;~,][\w-]{0,12}|SignedHeaders=\S{1,200} )(?:signature|sig|hmac)|(?<=[?&#](?:\w{1,12}_?)?)code)="?(?<secret>[\w%+/=~.-]{16,})/diy,
      isGenerated,
    ),
    catches: [
      "https://files.example.test/a?X-Amz-Signature=«{h64}»&x=1",
      "https://app.example.test/callback?code=«{u32}»",
    ],
    spares: ["https://example.test/?code=authorization_required", "?signature=${signature}"],
  },
  {
    id: "webhook",
    keywords: ["://"],
    find(text, at, found) {
      const address = matchAt(URL_PATH, text, at)?.[0] ?? "";
      const mark = CAPABILITY.exec(address);
      const isLabelled =
        !mark && address && /(?:web)?hook(?:[_-]?ur[il])?\W{1,6}https?$/i.test(lineBefore(text, at, 30));
      if ((!mark && !isLabelled) || PUBLIC_PATH.test(address)) return undefined;
      const from = Math.max(mark?.index ?? 0, address.indexOf("/", 3));
      const least = /zapier|integrations\/deploy/.test(address) ? 6 : 16;
      for (const { 0: segment, index } of address.slice(from).matchAll(/(?<=\/)[\w=%+-]+(?=$|[/.,;&])/g)) {
        const isSecret =
          segment.length >= least && (least < 16 ? !/^\d+$|^[a-z]+$|_/.test(segment) : isLongAndRandom(segment));
        const isId = isUuid(segment) && !isLabelled && !/hook|ping/i.test(address);
        if (isSecret && !isId) found({ start: at + from + index, end: at + from + index + segment.length });
      }
      return at + address.length;
    },
    catches: [
      "https://hooks.slack.com/services/T{U10}/B{U10}/«{a24}»",
      "https://mainnet.infura.io/v3/«{h32}»",
      "rtmp://rtmp.example.test/live2/«tame-0wxh-mesh-pko6-alie»",
    ],
    spares: [
      "https://example.test/docs/webhooks/getting-started-with-events",
      "https://git.example.test/hooks/commit/{h40}",
    ],
  },
];
