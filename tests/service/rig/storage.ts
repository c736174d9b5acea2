// A real SeaweedFS. The service's key has only the policy that `serve init` writes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AwsClient } from "aws4fetch";
import { Package } from "../../../src/engine/wiring/template.ts";
import { seededText } from "../../support/credentials.ts";
import { REPOSITORY } from "../../support/sandbox.ts";
import { end, eventually, freePorts } from "./processes.ts";

const BUCKET = "hand-offs";
const keyFor = (name) => ({ accessKey: name, secretKey: seededText(`storage ${name}`, 40) });

export async function startStorage(folder) {
  const [admin, service] = [keyFor("admin"), keyFor("service")];
  const policy = await new Package(REPOSITORY, "").template("service/policies/seaweedfs.json.tmpl", { bucket: BUCKET });
  const identities = [
    { name: "admin", credentials: [admin], actions: ["Admin", "Read", "Write", "List"] },
    { ...JSON.parse(policy), credentials: [service] },
  ];
  writeFileSync(join(folder, "s3.json"), JSON.stringify({ identities }));

  const parts = ["s3", "master", "volume", "filer"];
  const ports = await freePorts(parts.length * 2);
  const flags = [
    `server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=1024`,
    "-volume.max=32 -volume.minFreeSpace=0",
    "-s3 -s3.port.iceberg=0 -s3.config=s3.json -s3.localSocket=s3.sock -filer.localSocket=filer.sock",
    ...parts.map((part, index) => `-${part}.port=${ports[index]} -${part}.port.grpc=${ports[index + parts.length]}`),
  ];
  const env = { PATH: process.env.PATH, HOME: folder };
  const weed = spawn("weed", flags.join(" ").split(" "), { cwd: folder, env, stdio: ["ignore", "ignore", "pipe"] });
  let lastWords = "";
  weed.stderr.on("data", (text) => {
    lastWords = (lastWords + text).slice(-2000);
  });
  await once(weed, "spawn").catch(() => {
    const install = "micromamba create -p DIR -c conda-forge seaweedfs=4.18";
    throw new Error(`These tests need SeaweedFS's \`weed\`. Run \`${install}\`, and add DIR/bin to the PATH.`);
  });

  async function stop() {
    await end(weed);
    // It makes a socket for each of its gRPC ports, always in /tmp.
    for (const [index, part] of parts.entries()) {
      rmSync(`/tmp/seaweedfs-${part}-grpc-${ports[index + parts.length]}.sock`, { force: true });
    }
  }

  const url = `http://127.0.0.1:${ports[0]}/${BUCKET}`;
  const client = new AwsClient({
    accessKeyId: admin.accessKey,
    secretAccessKey: admin.secretKey,
    service: "s3",
    retries: 0,
  });
  /** Acts on the bucket behind the service's back. */
  const request = (key, init) => client.fetch(`${url}/${key}`, init);
  const writes = async () => (await request("ready", { method: "PUT", body: "ready" }).catch(() => {}))?.ok;
  try {
    await eventually("SeaweedFS", async () => {
      if (weed.exitCode !== null) throw new Error(`weed exited with ${weed.exitCode}:\n${lastWords}`);
      await client.fetch(url, { method: "PUT" }).catch(() => {});
      // The first write makes a volume. The master then "warms up", and the second write hangs for some 20 seconds.
      return (await writes()) && writes();
    });
  } catch (error) {
    await stop();
    throw error;
  }

  const variables = {
    OVERTOYOU_BUCKET_URL: url,
    OVERTOYOU_BUCKET_KEY_ID: service.accessKey,
    OVERTOYOU_BUCKET_SECRET: service.secretKey,
  };
  return { url, variables, request, stop };
}
