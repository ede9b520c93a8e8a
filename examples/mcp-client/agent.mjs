// Takes one task over MCP, writes one file, and waits for it to land. It never runs Git.
// In a repository that has a task and a merger: node agent.mjs coord mcp
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: "example-agent", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

async function call(name, input) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  const answer = JSON.parse(content[0].text);
  if (isError || (answer.error && answer.error.code !== "unknown")) {
    throw new Error(`${answer.error.message} ${answer.error.hint}`);
  }
  return answer;
}

try {
  const { tools } = await client.listTools();
  console.log(`${tools.length} tools`);

  const work = await call("start", { wait: "30s" });
  await writeFile(join(work.worktree, `${work.task}.txt`), `${work.title}\n`);
  const { entry } = await call("submit", { task: work.task, commit: work.title });

  const kind = ["EntryLanded", "EntryRejected", "EntryWithdrawn"];
  let shown = await call("queue_show", { entry });
  for (let after = 0; ["queued", "checking", "landing"].includes(shown.state); ) {
    after = (await call("events_wait", { after, kind })).cursor ?? after;
    shown = await call("queue_show", { entry });
  }
  console.log(`${work.task}: ${shown.state}`);
} finally {
  await client.close();
}
