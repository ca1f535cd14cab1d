// @ts-check
// The official MCP SDK as a client. It lists the tools, makes the calls that it is given, and prints it all as JSON.
//
//   mcp_client.mjs stdio PROGRAM CALLS    PROGRAM gets this process's variables
//   mcp_client.mjs http URL CALLS         with the bearer token in TOKEN
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [kind, target = "", callsJson = "[]"] = process.argv.slice(2);
/** @type {[name: string, input: Record<string, unknown>][]} */
const calls = JSON.parse(callsJson);
const env = /** @type {Record<string, string>} */ (process.env);
const transport =
  kind === "stdio"
    ? new StdioClientTransport({ command: target, args: ["mcp"], env })
    : new StreamableHTTPClientTransport(new URL(target), {
        requestInit: { headers: { authorization: `Bearer ${env.TOKEN}` } },
      });

const client = new Client({ name: "holdco-tests", version: "1.0.0" });
await client.connect(transport);
const { tools } = await client.listTools();
/** @type {unknown[]} */
const results = [];
for (const [name, input] of calls) {
  results.push(await client.callTool({ name, arguments: input }));
}
console.log(JSON.stringify({ tools, results }));
await client.close();
