#!/bin/sh
# Installs the real clients that `npm run test:hosts` runs, and the Node 22 that they need, into one folder.
set -eu
folder=${OVERTOYOU_CLIENTS:-$(dirname "$0")/../.clients}
mkdir -p "$folder"
cd "$folder"

if [ ! -x node/bin/node ] && [ "$(node -p 'parseInt(process.versions.node)')" -lt 22 ]; then
  command -v micromamba >/dev/null || {
    echo "The clients need Node 22. Run this with Node 22, or install micromamba so that it can fetch one." >&2
    exit 1
  }
  micromamba create --yes --quiet --prefix "$PWD/node" --channel conda-forge nodejs=22
fi

PATH=$PWD/node/bin:$PATH npm install --prefix . --save-exact --ignore-scripts --no-audit --no-fund \
  @anthropic-ai/claude-code@2.1.358 \
  @openai/codex@0.177.4 \
  @google/gemini-cli@0.72.0 \
  opencode-ai@1.19.5 \
  @github/copilot@1.0.102
