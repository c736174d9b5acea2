// Each real client: where its program is, how it is pointed at the scripted model, and how it is run without a terminal.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { REPOSITORY } from "../../support/sandbox.ts";

const DEFAULT_FOLDER = join(REPOSITORY, ".clients");
const FOLDER = resolve(process.env.OVERTOYOU_CLIENTS || DEFAULT_FOLDER);
const INSTALL = "Run `sh scripts/install-clients.sh`, or set OVERTOYOU_CLIENTS to the folder that holds the clients.";
const PLATFORM = `${process.platform}-${process.arch}`;
const KEY = "dummy-key";

function installed(path) {
  const file = join(FOLDER, "node_modules", path);
  if (!existsSync(file)) throw new Error(`${file} is missing. ${INSTALL}`);
  return file;
}

/** Without these OpenCode tries to install a package, and a run that exits meanwhile makes the next wait a minute. */
export const opencodeDependencies = (folder) => ({
  [`${folder}/node_modules/.package-lock.json`]: {},
  [`${folder}/package-lock.json`]: { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } },
});

/**
 * `files` are written under the throwaway home. `prompt` continues the latest session and `permissive` allows every
 * tool. `compact` makes the host compact its latest session.
 */
export const CLIENTS = {
  claude: {
    program: () => [installed(`@anthropic-ai/claude-code-${PLATFORM}/claude`)],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_AUTOUPDATER: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      ENABLE_TOOL_SEARCH: "false",
    }),
    files: (_url, project) => ({
      ".claude.json": {
        hasCompletedOnboarding: true,
        theme: "dark",
        customApiKeyResponses: { approved: [KEY], rejected: [] },
        projects: { [project]: { hasTrustDialogAccepted: true } },
      },
    }),
    permissive: ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,Read,Write,Edit,Agent"],
    prompt: (text, flags, session) => ({
      args: [...flags, ...(session === "latest" ? ["--continue"] : session ? ["--resume", session] : []), "--print"],
      input: text,
    }),
    compact: (user) => user.say("/compact", { session: "latest" }),
  },

  codex: {
    program: () => [process.execPath, installed(".bin/codex")],
    env: () => ({ SCRIPTED_API_KEY: KEY }),
    files: (url, project) => ({
      ".codex/config.toml": {
        model_provider: "scripted",
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        feedback: { enabled: false },
        features: {
          daemon_auto_start: false,
          daemon_updates: false,
          plugins: false,
          remote_plugin: false,
          apps: false,
        },
        model_providers: {
          scripted: { name: "scripted", base_url: `${url}/v1`, env_key: "SCRIPTED_API_KEY", wire_api: "responses" },
        },
        projects: { [project]: { trust_level: "trusted" } },
      },
    }),
    permissive: ["--sandbox", "danger-full-access", "--config", "approval_policy=never"],
    prompt: (text, flags, session) => ({
      args: ["exec", ...flags, ...(session ? ["resume", session === "latest" ? "--last" : session] : []), "--", text],
    }),
    compact: (user) => user.say("Go on.", { session: "latest", flags: ["-c", "model_auto_compact_token_limit=1000"] }),
  },

  gemini: {
    program: () => [process.execPath, installed(".bin/gemini")],
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_TRUST_WORKSPACE: "true" }),
    files: () => ({
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        model: { name: "gemini-3-flash-preview" },
        tools: { useRipgrep: false },
      },
    }),
    permissive: ["--approval-mode", "yolo"],
    prompt: (text, flags, session) => ({
      args: [...flags, ...(session ? ["--resume", session] : []), "--prompt", text],
    }),
    async compact(user) {
      user.configure(".gemini/settings.json", { model: { compressionThreshold: 0.0001 } });
      await user.say("Go on.", { session: "latest" });
      user.configure(".gemini/settings.json", { model: { compressionThreshold: 0.5 } });
    },
  },

  opencode: {
    program: () => [installed(`opencode-${PLATFORM}/bin/opencode`)],
    env: () => ({
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      npm_config_offline: "true",
    }),
    files: (url) => ({
      ".config/opencode/opencode.json": {
        autoupdate: false,
        share: "disabled",
        model: "anthropic/claude-sonnet-4-6",
        small_model: "anthropic/claude-sonnet-4-6",
        provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY } } },
      },
      ...opencodeDependencies(".config/opencode"),
    }),
    permissive: [],
    // As an argument, the prompt would be stored inside literal quotes.
    prompt: (text, flags, session) => ({
      args: ["run", ...flags, ...(session === "latest" ? ["--continue"] : session ? ["--session", session] : [])],
      input: text,
    }),
    compact(user) {
      user.model.overflowOnce();
      return user.say("Go on.", { session: "latest" });
    },
  },

  copilot: {
    program: () => [installed(`@github/copilot-${PLATFORM}/copilot`)],
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: "claude-sonnet-4.5",
      // It unpacks itself here on first use, which is too slow to repeat for each home.
      XDG_CACHE_HOME: join(DEFAULT_FOLDER, "cache"),
    }),
    files: (_url, project) => ({ ".copilot/config.json": { trustedFolders: [project] } }),
    permissive: ["--allow-all-tools"],
    prompt: (text, flags, session) => ({
      args: [
        "--silent",
        ...flags,
        ...(session === "latest" ? ["--continue"] : session ? [`--resume=${session}`] : []),
        "--prompt",
        text,
      ],
    }),
    compact: (user) => user.say("/compact", { session: "latest" }),
  },
};
