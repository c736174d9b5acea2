# Written by `overtoyou serve init`. Run that again to upgrade app/.
FROM node:26-slim
WORKDIR /app
COPY app/ ./
USER node
EXPOSE {{port}}
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:{{port}}/health').then((answer) => process.exit(answer.ok ? 0 : 1))"]
CMD ["node", "overtoyou.mjs", "serve", "--host", "0.0.0.0", "--port", "{{port}}"]
