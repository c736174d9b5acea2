import { expect, test } from "vitest";
import { writeFiles } from "../support/checkouts.ts";
import { fakeToken } from "../support/credentials.ts";
import { image, pdf } from "../support/documents.ts";
import { sandbox } from "../support/sandbox.ts";

const TOKEN = fakeToken("scan");

function project() {
  const ana = sandbox().person("ana");
  writeFiles(ana.project, {
    "src/my app.ts": `// one\nuse("${TOKEN}");\n`,
    "src/fine.ts": "fine\n",
    "docs/a.pdf": pdf([TOKEN]),
    "logo.png": image(),
  });
  return ana;
}

test("scan names file, line and rule, and exits 3", async () => {
  const { status, stdout, stderr } = await project().run(["scan", "."]);
  expect(status).toBe(3);
  expect(stdout).toMatch(
    /^docs\/a\.pdf \(page 1\) holds a credential \[[\w-]+\]\nsrc\/my app\.ts:2 holds a credential \[[\w-]+\]\n$/,
  );
  expect(stderr).toMatch(/logo\.png[\s\S]*2 findings in 2 of 4 files/);
  expect(stdout + stderr).not.toContain(TOKEN);
});

test("--json, with and without a finding", async () => {
  const ana = project();
  expect(await ana.json(["scan", "src"])).toMatchObject({
    status: 3,
    ok: false,
    findings: [{ path: "src/my app.ts", line: 2 }],
    error: { code: "credential-found" },
  });
  expect(await ana.json(["scan", ".", "--exclude", "*.pdf", "--allow", "src/my app.ts"])).toEqual({
    status: 0,
    ok: true,
    files: 3,
    findings: [],
    allowed: ["src/my app.ts"],
    unscanned: ["logo.png"],
    notices: [],
  });
});

test("--sarif prints one log on stdout", async () => {
  const { status, stdout } = await project().run(["scan", "src", "--sarif"]);
  const { version, runs } = JSON.parse(stdout);
  const [{ ruleId, ruleIndex, locations }] = runs[0].results;
  expect([status, version, runs[0].tool.driver.rules[ruleIndex].id]).toEqual([3, "2.1.0", ruleId]);
  expect(locations).toEqual([
    { physicalLocation: { artifactLocation: { uri: "src/my%20app.ts" }, region: { startLine: 2 } } },
  ]);
  expect(stdout).not.toContain(TOKEN);
});
