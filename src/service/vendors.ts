interface Vendor {
  label: string;
  /** Under `templates/service/policies/`. */
  policy: string;
  region: string;
  exampleUrl(bucket: string): string;
  /** How the Operator applies the policy. */
  grant: string;
}

const selfHosted = { region: "us-east-1", exampleUrl: (bucket: string) => `https://storage.example.com/${bucket}` };

export const VENDORS = {
  aws: {
    label: "Amazon S3",
    policy: "iam",
    region: "us-east-1",
    exampleUrl: (bucket) => `https://${bucket}.s3.us-east-1.amazonaws.com`,
    grant: "Make an IAM user with `bucket-policy.json` as its only policy, and an access key for it.",
  },
  r2: {
    label: "Cloudflare R2",
    policy: "r2",
    region: "auto",
    exampleUrl: (bucket) => `https://ACCOUNT_ID.r2.cloudflarestorage.com/${bucket}`,
    grant: "R2 takes no policy file: make an R2 API token with just what `bucket-policy.json` lists.",
  },
  minio: {
    ...selfHosted,
    label: "MinIO",
    policy: "iam",
    grant: "Add `bucket-policy.json` with `mc admin policy create`, and attach it to a new user.",
  },
  seaweedfs: {
    ...selfHosted,
    label: "SeaweedFS",
    policy: "seaweedfs",
    grant:
      "Add `bucket-policy.json` to the `identities` of the S3 gateway's configuration, with `credentials` of its own.",
  },
  other: {
    ...selfHosted,
    label: "Another S3-compatible store",
    policy: "iam",
    grant: "Make a key that can do only what `bucket-policy.json` allows. The store must support conditional writes.",
  },
} satisfies Record<string, Vendor>;

export type VendorName = keyof typeof VENDORS;
