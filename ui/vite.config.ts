import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { compression } from "vite-plugin-compression2";
import { frameRuntime } from "./frame-runtime.ts";

export default defineConfig({
  plugins: [
    react(),
    tailwindcss(),
    frameRuntime(),
    compression({ algorithms: ["gzip"], include: /\.(html|js|css|svg)$/ }),
  ],
  resolve: { alias: { "@": new URL("src", import.meta.url).pathname } },
  // The content security policy allows no font in a data URL.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 600 },
  server: {
    // The Host header is kept, because the server compares it with Origin.
    proxy: { "/api": { target: process.env.HOLDCO_URL ?? "http://127.0.0.1:3100", changeOrigin: false } },
  },
});
