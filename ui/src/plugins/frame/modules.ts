import type * as Sdk from "@paperclipai/plugin-sdk/ui";
import * as react from "react";
import * as reactDom from "react-dom";
import * as reactDomClient from "react-dom/client";
import * as reactJsxRuntime from "react/jsx-runtime";
import * as basics from "./basics";
import { TimeseriesChart } from "./chart";
import { DataTable } from "./data-table";
import { FileTree } from "./file-tree";
import * as hooks from "./hooks";
import * as markdown from "./markdown";
import * as records from "./records";

/** Its type makes the compiler check that every export of the SDK is here, and takes the same props. */
const sdkUi: typeof Sdk = { ...hooks, ...basics, ...markdown, ...records, DataTable, FileTree, TimeseriesChart };

/** What a bundle may leave as a bare import. */
const MODULES: Record<string, object> = {
  react,
  "react/jsx-runtime": reactJsxRuntime,
  "react-dom": reactDom,
  "react-dom/client": reactDomClient,
  "@paperclipai/plugin-sdk/ui": sdkUi,
  "@paperclipai/plugin-sdk/ui/hooks": sdkUi,
};

const urlOf = (code: string) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));

export function importBundle(bundle: string) {
  // A bundle that took the SDK's own stubs with it looks here.
  const bridge = { react, reactJsxRuntime, reactDom, sdkUi };
  Object.assign(globalThis, { __paperclipPluginBridge__: bridge, holdcoModules: MODULES });

  const imports = Object.entries(MODULES).map(([name, module]) => {
    const exported = Object.keys(module).filter((key) => key !== "default");
    const code = `const module = holdcoModules["${name}"]; export default module; export const {${exported.join()}} = module;`;
    return [name, urlOf(code)] as const;
  });
  const textContent = JSON.stringify({ imports: Object.fromEntries(imports) });
  document.head.append(Object.assign(document.createElement("script"), { type: "importmap", textContent }));
  return import(/* @vite-ignore */ urlOf(bundle)) as Promise<Record<string, unknown>>;
}
