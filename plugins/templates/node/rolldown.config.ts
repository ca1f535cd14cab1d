import { defineConfig } from "rolldown";

export default defineConfig([
  // The worker takes the SDK with it, so the package needs nothing installed.
  { input: "src/worker.ts", platform: "node", output: { file: "dist/worker.js" } },
  { input: "src/manifest.ts", output: { file: "dist/manifest.js" } },
  // The dashboard provides React and the SDK's UI.
  { input: "src/ui.tsx", external: /^(react(-dom)?($|\/)|@paperclipai\/)/, output: { file: "dist/ui/index.js" } },
]);
