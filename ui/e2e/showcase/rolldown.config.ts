import { defineConfig } from "rolldown";

export default defineConfig([
  { input: "src/worker.ts", platform: "node", output: { file: "dist/worker.js" } },
  { input: "src/manifest.ts", output: { file: "dist/manifest.js" } },
  // Unlike the examples, it takes the SDK's own UI code with it.
  { input: "src/ui.tsx", external: /^react/, output: { file: "dist/ui/index.js" } },
]);
