import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { build, type Plugin, type Rolldown } from "vite";

const ID = "virtual:frame-runtime";

/**
 * Offers the code that runs in a plugin's frame as one string. A sandboxed frame has no cache, so the dashboard
 * loads this once and passes it to each.
 */
export function frameRuntime(): Plugin {
  return {
    name: "frame-runtime",
    resolveId: (id) => (id === ID ? `\0${ID}` : undefined),
    async load(id) {
      if (id !== `\0${ID}`) return;
      const [bundle] = (await build({
        configFile: false,
        logLevel: "warn",
        plugins: [react(), tailwindcss()],
        resolve: { alias: { "@": new URL("src", import.meta.url).pathname } },
        define: { "process.env.NODE_ENV": '"production"' },
        oxc: { jsx: { development: false } },
        build: { write: false, lib: { entry: "src/plugins/frame/main.tsx", formats: ["iife"], name: "frame" } },
      })) as Rolldown.RolldownOutput[];
      const [{ code, moduleIds }] = bundle!.output;
      for (const file of moduleIds) if (file.includes("/src/plugins/")) this.addWatchFile(file.split("?")[0]!);
      return `export default ${JSON.stringify(code)};`;
    },
  };
}
