import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["**/dist", "generated", "playwright-report", "test-results"] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ["src/**", "e2e/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-restricted-syntax": [
        "error",
        {
          selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']",
          message: "What people and agents write is never HTML.",
        },
      ],
    },
  },
  {
    files: ["e2e/agent.js"],
    languageOptions: {
      globals: { console: "readonly", fetch: "readonly", process: "readonly", setInterval: "readonly" },
    },
  },
  {
    files: ["src/**"],
    extends: [reactHooks.configs.flat.recommended],
    // This rule is advice for the React Compiler, which the build does not use.
    rules: { "react-hooks/incompatible-library": "off" },
  },
);
