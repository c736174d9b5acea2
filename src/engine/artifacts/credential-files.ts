import type { Objection } from "./inspection.ts";

/** Names of files that exist to hold credentials, matched against the end of a `/`-separated path. */
export const CREDENTIAL_FILES = [
  {
    kind: "an environment file",
    pattern: /(?:\.env(?:[.-][\w.-]{1,64}|~)?|[^/]{1,255}\.env|\.dev\.vars)/,
    catches: [".env", "app/.env.production", ".ENV.local", "prod.env", ".env.bak"],
    spares: [".env.example", ".env.local.sample", "example.env", "src/env.ts", ".env.d.ts", ".env/readme.md"],
  },
  {
    kind: "a private key",
    pattern:
      /(?:id_(?:rsa|dsa|ecdsa|ed25519)[\w-]{0,64}|ssh_host_\w{1,16}_key|secring\.gpg|[^/]{1,255}\.(?:ppk|p8|key))/,
    catches: [".ssh/id_ed25519", "id_rsa_work", "deploy.ppk", "tls.key"],
    spares: ["id_rsa.pub", "key.ts", "chain.pem"],
  },
  {
    kind: "a key store",
    pattern:
      /(?:[^/]{0,255}\.(?:p12|pfx|jks|jceks|bks|keystore|kdbx?|keychain(?:-db)?|keytab)|key[34]\.db|wallet\.dat)/,
    catches: ["release.keystore", "Client.PFX", "vault.kdbx"],
    spares: ["keystore.md"],
  },
  {
    kind: "a tool's saved sign-in",
    pattern:
      /(?:[._]netrc|\.pgpass|pgpass\.conf|\.git-credentials|\.htpasswd|\.pypirc|\.s3cfg|\.dockercfg|\.vault-token|\.mylogin\.cnf|kubeconfig|\.kube\/config|\.docker\/config\.json|\.codex\/auth\.json|gh\/hosts\.yml|oauth_creds\.json|(?:\.|application_default_)?credentials(?:\.(?:json|toml|tfrc\.json))?|client_secrets?[\w.-]{0,128}\.json)/,
    catches: [".netrc", ".aws/credentials", ".claude/.credentials.json", ".kube/config", "client_secret_1.json"],
    spares: ["credentials.ts", "docs/credentials.md", "config", ".npmrc"],
  },
  {
    kind: "Terraform state",
    pattern: /[^/]{0,255}\.tfstate(?:\.backup)?/,
    catches: ["terraform.tfstate"],
    spares: ["main.tf"],
  },
];

/** Templates and source files are made to be shared, so their content alone decides. */
const SHAREABLE =
  /(?:^|[/._-])(?:example|sample|template|tmpl|dist|defaults|schema)(?:[._-][^/]{0,64})?$|\.(?:[cm]?[jt]s|md)$/i;

const NAMED = CREDENTIAL_FILES.map(({ kind, pattern }) => ({
  kind,
  end: new RegExp(`(?:^|/)${pattern.source}$`, "i"),
}));

export function credentialFileObjection(path: string): Objection | undefined {
  const portable = path.replaceAll("\\", "/");
  if (SHAREABLE.test(portable)) return undefined;
  const kind = NAMED.find(({ end }) => end.test(portable))?.kind;
  return kind ? { rule: "credential-file", reason: `has the name of ${kind}` } : undefined;
}
