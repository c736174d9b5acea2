// Tokens that begin with their vendor's mark. One that is not listed is left to `random-token`.
import { isGenerated } from "../judge/values.ts";
import { type Rule, skip } from "./rule.ts";

/** The vendor, its prefixes, the least that follows one, and what it holds beside letters, digits, `_` and `-`. */
type Vendor = [id: string, prefixes: string, least: number, alphabet?: keyof typeof BODIES];

const BODIES = {
  plain: /[\w-]*/y,
  dotted: /[\w-]+(?:\.(?=[\w-]*[\dA-Z])[\w-]{2,})*/y,
  unbroken: /[A-Za-z\d]*/y,
  colons: /[\w:-]*\w/y,
  base64: /[\w+/-]+(?:={1,2}[\dA-F]{8}|={0,2})/y,
};

const VENDORS: Vendor[] = [
  ["anthropic-key", "sk-ant-", 20],
  ["openai-key", "sk-proj- sk-svcacct- sk-admin- sk-None-", 20],
  ["openrouter-key", "sk-or-", 20],
  ["google-key", "AIza GOCSPX-", 24],
  ["google-token", "ya29. 1//0 4/0A AQ.A", 30, "dotted"],
  ["groq-key", "gsk_", 30],
  ["xai-key", "xai-", 30],
  ["together-key", "tgp_v1_", 30],
  ["perplexity-key", "pplx-", 30],
  ["hugging-face-token", "hf_ api_org_", 30],
  ["replicate-token", "r8_", 30],
  ["nvidia-key", "nvapi-", 30],
  ["langsmith-key", "lsv2_", 30],
  ["firecrawl-key", "fc-", 32],
  ["fireworks-key", "fw_", 22],
  ["bedrock-key", "ABSK bedrock-api-key-", 60, "base64"],
  ["alibaba-key", "LTAI", 12],
  ["tencent-key", "AKID", 28],
  ["volcengine-key", "AKLT", 30],
  ["yandex-key", "AQVN y0_ YCP YCM", 34],
  ["digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", 40],
  ["heroku-key", "HRKU-", 30],
  ["fly-token", "fm2_ fm1r_ fm1a_ fo1_", 30, "base64"],
  ["netlify-token", "nfp_ nfc_ nfo_ nfu_ nfb_", 30],
  ["vercel-token", "vcp_ vci_ vca_ vcr_ vck_ vercel_blob_rw_", 20],
  ["render-key", "rnd_", 24],
  ["supabase-key", "sbp_ sb_secret_", 20],
  ["planetscale-token", "pscale_", 30, "dotted"],
  ["aiven-password", "AVNS_", 14],
  ["neon-key", "napi_ npg_", 12],
  ["databricks-token", "dapi dose", 32],
  ["vault-token", "hvs. hvb. hvr.", 20],
  ["pulumi-token", "pul-", 36],
  ["doppler-token", "dp.pt. dp.st. dp.sa. dp.ct. dp.scim. dp.audit.", 30, "dotted"],
  ["tailscale-key", "tskey-", 16],
  ["openshift-token", "sha256~", 40],
  ["swarm-token", "SWMTKN- SWMKEY-", 30, "base64"],
  ["onepassword-token", "ops_ey", 40, "base64"],
  ["github-token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ GHSAT", 20],
  ["gitlab-token", "glpat- glrt- gldt- glptt- glcbt- glft- gloas- glsoat- glimt- glagent- GR1348941", 18, "dotted"],
  ["atlassian-token", "ATATT ATCTT ATBB BBDC-", 24, "base64"],
  ["circleci-token", "CCIPAT_ CCIPRJ_", 30],
  ["buildkite-token", "bkua_ bkaa_ bkct_", 30],
  ["sonar-token", "sqp_ squ_ sqa_", 36],
  ["sourcegraph-token", "sgp_", 36],
  ["octopus-key", "API-", 25],
  ["npm-token", "npm_", 30],
  ["pypi-token", "pypi-Ag", 40],
  ["rubygems-key", "rubygems_", 40],
  ["docker-token", "dckr_pat_ dckr_oat_", 20],
  ["crates-token", "cio", 32],
  ["nuget-key", "oy2", 43],
  ["artifactory-token", "AKCp cmVmdGtu", 50],
  ["clojars-token", "CLOJARS_", 50],
  ["stripe-key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ whsec_", 16, "base64"],
  ["square-token", "sq0csp- sq0atp- sq0csb-", 20],
  ["shopify-token", "shpat_ shpss_ shpca_ shppa_", 30],
  ["easypost-key", "EZAK EZTK", 50],
  ["slack-token", "xoxb- xoxp- xoxa- xoxo- xoxr- xoxs- xoxc- xoxe- xoxe.xox xapp- xwfp-", 16],
  ["sendgrid-key", "SG.", 40, "dotted"],
  ["mailgun-key", "key-", 32, "unbroken"],
  ["brevo-key", "xkeysib- xsmtpsib-", 40],
  ["notion-token", "ntn_", 30],
  ["linear-key", "lin_api_ lin_oauth_", 30],
  ["figma-token", "figd_ figu_", 30],
  ["postman-key", "PMAK-", 40],
  ["sentry-token", "sntryu_ sntrys_", 40, "base64"],
  ["grafana-token", "glsa_ glc_ eyJrIjoi", 30, "base64"],
  ["new-relic-key", "NRAK- NRII- NRAA- NRIQ- NRJS-", 18],
  ["dynatrace-token", "dt0c01. dt0s01. dt0s02. dt0s08. dt0s16.", 60, "dotted"],
  ["axiom-token", "xaat- xapt-", 36],
  ["hubspot-token", "pat-na1- pat-na2- pat-eu1-", 36],
  ["contentful-token", "CFPAT-", 36],
  ["dropbox-token", "sl.", 100, "dotted"],
  ["meta-token", "EAA IGQV IGAA", 60],
  ["age-identity", "AGE-SECRET-KEY-", 50],
  ["nostr-key", "nsec1", 58],
  ["wallet-key", "xprv yprv zprv tprv", 100],
  ["amazon-token", "Atzr| Atza| amzn1.oa2-cs. amzn.mws.", 30, "dotted"],
  ["astra-token", "AstraCS:", 20, "colons"],
  ["intercom-token", "dG9rOj", 40, "base64"],
  ["cloudflare-token", "eyJhIjoi", 100, "base64"],
  ["mercado-pago-token", "APP_USR-", 50],
  ["brave-key", "BSA", 27],
  ["flutterwave-key", "FLWSECK", 12],
  ["razorpay-key", "rzp_live_ rzp_test_", 14],
  ["api-key", "sk- sk_", 20],
];

const WORD_CHARACTER = /[A-Za-z\d]/;
const BASE64_ONLY = /[+/=]/;

function vendorRule([id, written, least, alphabet = "plain"]: Vendor): Rule {
  const prefixes = written.split(" ");
  return {
    id,
    keywords: prefixes,
    find(text, start, found) {
      const prefix = prefixes.find((each) => text.startsWith(each, start));
      if (!prefix || WORD_CHARACTER.test(text.charAt(start - 1))) return undefined;
      // Inside base64url, a short mark turns up by chance.
      if (prefix.length <= 3 && /[_-]/.test(text.charAt(start - 1))) return undefined;
      const end = skip(BODIES[alphabet], text, start + prefix.length);
      const body = text.slice(start + prefix.length, end);
      if (body.length < least) return end;
      // Letters alone also turn up by chance in encoded data, and at the start of names.
      const isWeak = /^[A-Za-z\d]+$/.test(prefix);
      if (isWeak && (/[+/]/.test(text.charAt(start - 1)) || BASE64_ONLY.test(text.charAt(end)))) return end;
      if (isWeak && body.includes("AAAAAAAA")) return end;
      if (isGenerated(body)) found({ start, end });
      return end;
    },
    catches: prefixes.map((prefix) => `Try «${prefix}{a${least + 8}}».`),
    spares: [`${prefixes[0]}${"x".repeat(least)}`, `${prefixes[0]}your-own-value-goes-in-this-place`],
  };
}

export const VENDOR_RULES: Rule[] = VENDORS.map(vendorRule);
