#!/bin/sh
# Installs the real clients that `npm run test:hosts` runs into one folder.
set -eu
folder=${OVERTOYOU_CLIENTS:-$(dirname "$0")/../.clients}
mkdir -p "$folder"
cd "$folder"

npm install --prefix . --save-exact --ignore-scripts --no-audit --no-fund \
  @anthropic-ai/claude-code@2.1.361 \
  @openai/codex@0.183.0 \
  @google/gemini-cli@0.74.1 \
  opencode-ai@1.19.6 \
  @github/copilot@1.0.102
