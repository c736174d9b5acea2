// All that the command uses of the service. It loads this by a dynamic import, so that a Kit can leave it out.
export { Bucket } from "./bucket.ts";
export { writeDeployment } from "./deployment.ts";
export { checkDeployment } from "./deployment-check.ts";
export { prune } from "./prune.ts";
export { startService } from "./server.ts";
export { readEnvFile, serviceSettings } from "./settings.ts";
export { VENDORS } from "./vendors.ts";
