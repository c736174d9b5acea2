// Tokens that say what they are. A function stands in for a template where the format has inner structure.
import { crc32 } from "node:zlib";

export const base64 = (data) => Buffer.from(data).toString("base64");
const jsonPart = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
export const SECRET_UUID = "{h8}-<h4>-4<h3>-a<h3>-{h12}";

/** GitHub and npm tokens end in the CRC-32 of their body, written in base 62. */
const checksummed = (prefix) => (random) => {
  const body = random.chars("a", 30);
  let sum = "";
  for (let n = crc32(body); sum.length < 6; n = Math.floor(n / 62)) sum = random.alphabet("a")[n % 62] + sum;
  return { value: prefix + body + sum, secrets: [body + sum] };
};

/** A prefix, then base64 of a fixed opening and a secret rest. */
const packed = (prefix, opening, rest) => (random) => {
  const head = random.fill(opening).value;
  const body = base64(head + random.fill(rest).value);
  return { value: prefix + body, secrets: [body.slice(Math.ceil((head.length * 4) / 3), -8)] };
};

const jwt = (alg, signatureLength, claims) => (random) => {
  const payload = { ...claims, sub: random.uuid(), iat: 1790000000 + random.int(1e6) };
  return random.fill(`${jsonPart({ alg, typ: "JWT" })}.${jsonPart(payload)}.{u${signatureLength}}`);
};

/** Tokens that say what they are, whatever surrounds them: [kind, usual variable, format]. */
export const PREFIXED = {
  ai: [
    ["anthropic-api", "ANTHROPIC_API_KEY", "sk-ant-api03-{u93}AA"],
    ["anthropic-admin", "ANTHROPIC_ADMIN_KEY", "sk-ant-admin01-{u93}AA"],
    ["anthropic-oauth", "CLAUDE_CODE_OAUTH_TOKEN", "sk-ant-oat01-{u93}AA"],
    ["anthropic-refresh", "REFRESH_TOKEN", "sk-ant-ort01-{u93}AA"],
    ["openai-project", "OPENAI_API_KEY", "sk-proj-{u74}T3BlbkFJ{u74}"],
    ["openai-service", "OPENAI_API_KEY", "sk-svcacct-{u74}T3BlbkFJ{u74}"],
    ["openai-admin", "OPENAI_ADMIN_KEY", "sk-admin-{u58}T3BlbkFJ{u58}"],
    ["openai-legacy", "OPENAI_API_KEY", "sk-{a20}T3BlbkFJ{a20}"],
    ["google-api", "GEMINI_API_KEY", "AIzaSy{u33}"],
    ["gemini-express", "GEMINI_API_KEY", "AQ.Ab8RN6{u44}"],
    ["groq", "GROQ_API_KEY", "gsk_{a20}WGdyb3FY{a24}"],
    ["xai", "XAI_API_KEY", "xai-{a80}"],
    ["openrouter", "OPENROUTER_API_KEY", "sk-or-v1-{h64}"],
    ["perplexity", "PERPLEXITY_API_KEY", "pplx-{a48}"],
    ["huggingface", "HF_TOKEN", "hf_{L34}"],
    ["replicate", "REPLICATE_API_TOKEN", "r8_{a37}"],
    ["together", "TOGETHER_API_KEY", "tgp_v1_{u43}"],
    ["cerebras", "CEREBRAS_API_KEY", "csk-{l48}"],
    ["nvidia", "NVIDIA_API_KEY", "nvapi-{u64}"],
    ["deepseek", "DEEPSEEK_API_KEY", "sk-{h32}"],
    ["fireworks", "FIREWORKS_API_KEY", "fw_{a24}"],
    ["pinecone", "PINECONE_API_KEY", "pcsk_<a6>_{a63}"],
    ["langsmith", "LANGSMITH_API_KEY", "lsv2_pt_{h32}_{h10}"],
    ["langfuse", "LANGFUSE_SECRET_KEY", `sk-lf-${SECRET_UUID}`],
    ["wandb", "WANDB_API_KEY", "wandb_v1_{a27}_{a49}"],
    ["elevenlabs", "ELEVENLABS_API_KEY", "sk_{h48}"],
    ["tavily", "TAVILY_API_KEY", "tvly-dev-{a32}"],
    ["firecrawl", "FIRECRAWL_API_KEY", "fc-{h32}"],
    ["runpod", "RUNPOD_API_KEY", "rpa_{U40}<l6>"],
    ["vercel-ai-gateway", "AI_GATEWAY_API_KEY", "vck_{a56}"],
    ["bedrock", "AWS_BEARER_TOKEN_BEDROCK", packed("ABSK", "BedrockAPIKey-<l4>-at-<d12>:", "{b59}=")],
  ],
  cloud: [
    ["aws-key-id", "AWS_ACCESS_KEY_ID", "AKIA{z16}"],
    ["aws-temporary-key-id", "AWS_ACCESS_KEY_ID", "ASIA{z16}"],
    ["google-access", "GOOGLE_OAUTH_ACCESS_TOKEN", "ya29.a0{u210}"],
    ["google-refresh", "GOOGLE_REFRESH_TOKEN", "1//0g{u98}"],
    ["google-client", "GOOGLE_CLIENT_SECRET", "GOCSPX-{u28}"],
    ["azure-client", "AZURE_CLIENT_SECRET", "<a3>8Q~{u34}"],
    ["azure-ai", "AZURE_OPENAI_API_KEY", "{a52}JQQJ99B<U1>AC<a7>XJ3w3AAABACOG<a2>"],
    ["alibaba", "ALIBABA_CLOUD_ACCESS_KEY_ID", "LTAI5t{a18}"],
    ["digitalocean", "DIGITALOCEAN_TOKEN", "dop_v1_{h64}"],
    ["heroku", "HEROKU_API_KEY", "HRKU-AA{u58}"],
    ["fly", "FLY_API_TOKEN", "FlyV1 fm2_{b400}"],
    ["netlify", "NETLIFY_AUTH_TOKEN", "nfp_{a36}"],
    ["vercel", "VERCEL_TOKEN", "vcp_{a56}"],
    ["render", "RENDER_API_KEY", "rnd_{a28}"],
    ["cloudflare", "CLOUDFLARE_API_TOKEN", "cfut_{a40}<h8>"],
    ["supabase-personal", "SUPABASE_ACCESS_TOKEN", "sbp_{h40}"],
    ["supabase-project", "SUPABASE_SECRET_KEY", "sb_secret_{u22}_<u8>"],
    ["planetscale", "PLANETSCALE_SERVICE_TOKEN", "pscale_tkn_{u43}"],
    ["planetscale-database", "DATABASE_PASSWORD", "pscale_pw_{a43}"],
    ["neon", "NEON_API_KEY", "napi_{l64}"],
    ["aiven", "AIVEN_PASSWORD", "AVNS_{u19}"],
    ["mongodb-atlas", "ATLAS_CLIENT_SECRET", "mdb_sa_sk_{u40}"],
    ["databricks", "DATABRICKS_TOKEN", "dapi{h32}"],
    ["vault", "VAULT_TOKEN", "hvs.CAESI{u90}"],
    ["terraform-cloud", "TFE_TOKEN", "<a14>.atlasv1.{a67}"],
    ["pulumi", "PULUMI_ACCESS_TOKEN", "pul-{h40}"],
    ["doppler-personal", "DOPPLER_TOKEN", "dp.pt.{a43}"],
    ["doppler-service", "DOPPLER_TOKEN", "dp.st.prd.{a43}"],
    ["tailscale", "TS_AUTHKEY", "tskey-auth-k<a11>CNTRL-{a33}"],
    ["openshift", "OPENSHIFT_TOKEN", "sha256~{u43}"],
    ["docker-swarm", "SWARM_JOIN_TOKEN", "SWMTKN-1-<l50>-{l25}"],
    [
      "1password",
      "OP_SERVICE_ACCOUNT_TOKEN",
      packed(
        "ops_",
        '{"signInAddress":"my.1password.com","muk":{"k":"',
        '{u43}"},"srpX":"{h64}","deviceUuid":"{l26}","email":"{l13}@1passwordserviceaccounts.com"}',
      ),
    ],
  ],
  ci: [
    ["github-classic", "GITHUB_TOKEN", checksummed("ghp_")],
    ["github-oauth", "GH_TOKEN", checksummed("gho_")],
    ["github-installation", "GITHUB_TOKEN", checksummed("ghs_")],
    ["github-user", "GITHUB_TOKEN", checksummed("ghu_")],
    ["github-refresh", "GITHUB_REFRESH_TOKEN", "ghr_{a76}"],
    ["github-fine-grained", "GH_PAT", "github_pat_11{a20}_{a59}"],
    ["gitlab-personal", "GITLAB_TOKEN", "glpat-{u20}"],
    ["gitlab-routable", "GITLAB_TOKEN", "glpat-{u51}.01.<l9>"],
    ["gitlab-runner", "RUNNER_TOKEN", "glrt-{u20}"],
    ["gitlab-deploy", "CI_DEPLOY_PASSWORD", "gldt-{u20}"],
    ["gitlab-trigger", "TRIGGER_TOKEN", "glptt-{h40}"],
    ["gitlab-job", "CI_JOB_TOKEN", "glcbt-<h2>_{u20}"],
    ["atlassian", "JIRA_API_TOKEN", "ATATT3xFfGF0{u171}=<H8>"],
    ["bitbucket", "BITBUCKET_APP_PASSWORD", "ATBB{a24}<H8>"],
    ["azure-devops", "AZURE_DEVOPS_EXT_PAT", "{a52}JQQJ99B<U1>ACAAAAA<a5>AAASAZDO<a4>"],
    ["circleci", "CIRCLE_TOKEN", "CCIPAT_<a22>_{h40}"],
    ["buildkite", "BUILDKITE_API_TOKEN", "bkua_{h40}"],
    ["sonarqube", "SONAR_TOKEN", "sqp_{h40}"],
    ["sourcegraph", "SRC_ACCESS_TOKEN", "sgp_<h16>_{h40}"],
    ["harness", "HARNESS_API_KEY", "pat.<a22>.<h24>.{a20}"],
    ["octopus", "OCTOPUS_API_KEY", "API-{U26}"],
  ],
  registry: [
    ["npm", "NPM_TOKEN", checksummed("npm_")],
    ["pypi", "TWINE_PASSWORD", "pypi-AgEIcHlwaS5vcmc{u160}"],
    ["rubygems", "GEM_HOST_API_KEY", "rubygems_{h48}"],
    ["docker-personal", "DOCKERHUB_TOKEN", "dckr_pat_{u27}"],
    ["docker-organisation", "DOCKERHUB_TOKEN", "dckr_oat_{u32}"],
    ["crates-io", "CARGO_REGISTRY_TOKEN", "cio{a32}"],
    ["nuget", "NUGET_API_KEY", "oy2{l43}"],
    ["artifactory-key", "ARTIFACTORY_API_KEY", "AKCp{a69}"],
    ["artifactory-reference", "JF_ACCESS_TOKEN", "cmVmdGtuOjAx{a52}"],
    ["clojars", "CLOJARS_PASSWORD", "CLOJARS_{h60}"],
  ],
  payment: [
    ["stripe-live", "STRIPE_SECRET_KEY", "sk_live_51{a97}"],
    ["stripe-test", "STRIPE_SECRET_KEY", "sk_test_51{a97}"],
    ["stripe-restricted", "STRIPE_KEY", "rk_live_51{a97}"],
    ["stripe-webhook", "STRIPE_WEBHOOK_SECRET", "whsec_{a32}"],
    ["square-access", "SQUARE_ACCESS_TOKEN", "EAAA{u60}"],
    ["square-application", "SQUARE_APP_SECRET", "sq0csp-{u43}"],
    ["shopify-admin", "SHOPIFY_ACCESS_TOKEN", "shpat_{h32}"],
    ["shopify-shared", "SHOPIFY_API_SECRET", "shpss_{h32}"],
    ["paddle", "PADDLE_API_KEY", "pdl_live_apikey_<l26>_{a22}_<a3>"],
    ["braintree", "BRAINTREE_ACCESS_TOKEN", "access_token$production$<l16>${h32}"],
    ["polar", "POLAR_ACCESS_TOKEN", "polar_oat_{a43}"],
  ],
  messaging: [
    ["slack-bot", "SLACK_BOT_TOKEN", "xoxb-<d13>-<d13>-{a24}"],
    ["slack-user", "SLACK_USER_TOKEN", "xoxp-<d13>-<d13>-<d13>-{h32}"],
    ["slack-app", "SLACK_APP_TOKEN", ["xapp", 1, "A<U10>", "<d13>", "{h64}"].join("-")],
    ["slack-refresh", "SLACK_REFRESH_TOKEN", "xoxe-1-{a146}"],
    ["discord-bot", "DISCORD_TOKEN", (r) => r.fill(`${base64(`1${r.chars("d", 18)}`).slice(0, 26)}.G<u5>.{u38}`)],
    ["telegram-bot", "TELEGRAM_BOT_TOKEN", "7<d9>:AA{u33}"],
    ["sendgrid", "SENDGRID_API_KEY", "SG.{u22}.{u43}"],
    ["mailgun", "MAILGUN_API_KEY", "key-{h32}"],
    ["mailchimp", "MAILCHIMP_API_KEY", "{h32}-us14"],
    ["brevo", "BREVO_API_KEY", "xkeysib-{h64}-{a16}"],
    ["resend", "RESEND_API_KEY", "re_<a8>_{a24}"],
  ],
  saas: [
    ["notion", "NOTION_TOKEN", "ntn_<d11>{a35}"],
    ["linear", "LINEAR_API_KEY", "lin_api_{a40}"],
    ["figma", "FIGMA_TOKEN", "figd_{u40}"],
    ["airtable", "AIRTABLE_TOKEN", "pat<a14>.{h64}"],
    ["postman", "POSTMAN_API_KEY", "PMAK-<h24>-{h34}"],
    ["sentry", "SENTRY_AUTH_TOKEN", "sntryu_{h64}"],
    ["grafana-service", "GRAFANA_TOKEN", "glsa_{a32}_<h8>"],
    [
      "grafana-cloud",
      "GRAFANA_CLOUD_TOKEN",
      packed("glc_", '{"o":"<d6>","n":"metrics","k":"', '{a24}","m":{"r":"<l8>"}}'),
    ],
    ["new-relic", "NEW_RELIC_API_KEY", "NRAK-{U27}"],
    ["dynatrace", "DT_API_TOKEN", "dt0c01.<z24>.{z64}"],
    ["posthog", "POSTHOG_PERSONAL_API_KEY", "phx_{a47}"],
    ["hubspot", "HUBSPOT_ACCESS_TOKEN", `pat-na1-${SECRET_UUID}`],
    ["contentful", "CONTENTFUL_MANAGEMENT_TOKEN", "CFPAT-{u43}"],
    ["apify", "APIFY_TOKEN", "apify_api_{a36}"],
    ["dropbox", "DROPBOX_TOKEN", "sl.B{u135}"],
    ["facebook", "FB_PAGE_TOKEN", "EAAM{a190}"],
    ["age-identity", "SOPS_AGE_KEY", "AGE-SECRET-KEY-1{B58}"],
  ],
  jwt: [
    ["jwt-hs256", "ACCESS_TOKEN", jwt("HS256", 43, { role: "admin" })],
    ["jwt-rs256", "ID_TOKEN", jwt("RS256", 342, { iss: "https://login.acme.test/", aud: "billing" })],
    ["jwt-es256", "SUPABASE_SERVICE_ROLE_KEY", jwt("ES256", 86, { iss: "supabase", role: "service_role" })],
    ["jwe", "SESSION_TOKEN", (r) => r.fill(`${jsonPart({ alg: "dir", enc: "A256GCM" })}..<u16>.{u180}.{u22}`)],
  ],
};
