// Makes tool calls with the official TypeScript client, and prints their results.
// usage: node play.mjs SERVER < calls.json
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const client = new Client({ name: "stagehand-test", version: "1" });
client.onerror = (error) => {
  console.error(error);
  process.exitCode = 1;
};
await client.connect(new StdioClientTransport({ command: process.argv[2], env: process.env }));
const { tools } = await client.listTools();
const results = [];
for (const call of JSON.parse(readFileSync(0, "utf8"))) {
  results.push(await client.callTool(call, undefined, { timeout: 300_000 }));
}
console.log(JSON.stringify({ server: client.getServerVersion().name, tools: tools.map((tool) => tool.name), results }));
await client.close();
