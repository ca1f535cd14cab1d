import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, symlink } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect } from "@playwright/test";

export const BINARY = resolve(process.env.HOLDCO_BINARY ?? "../target/debug/holdco");

const TOOLS = ["git", "sh", "cp", "cut", "find", "grep", "head", "ls", "mkdir", "rm", "sed"];
const pathOf = (tool: string) => execFileSync("sh", ["-c", `command -v ${tool}`], { encoding: "utf8" }).trim();

/** What plugins, working trees and merges take. */
const RUNTIMES = {
  ...Object.fromEntries(TOOLS.map((tool) => [tool, pathOf(tool)])),
  node: process.execPath,
  python3: execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim(),
};

/** The real binary, on a free port with a data folder of its own. */
export class Server {
  readonly boardToken = randomBytes(24).toString("hex");
  private process?: ChildProcess;
  private readonly runners: ChildProcess[] = [];
  output = "";

  private constructor(
    readonly folder: string,
    private readonly port: number,
  ) {}

  static async create() {
    const server = new Server(await mkdtemp(join(tmpdir(), "holdco-e2e-")), await freePort());
    await mkdir(join(server.folder, "empty"));
    await mkdir(join(server.folder, "bin"));
    for (const [name, path] of Object.entries(RUNTIMES)) await symlink(path, join(server.folder, "bin", name));
    await server.start();
    return server;
  }

  get url() {
    return `http://127.0.0.1:${this.port}`;
  }

  /** With only `RUNTIMES` on the PATH and no login shell, no agent CLI of the machine that runs the tests can be found or started. */
  private get variables() {
    return { HOME: this.folder, PATH: join(this.folder, "bin"), SHELL: join(this.folder, "nothing") };
  }

  startRunner(words: string[]) {
    this.runners.push(spawn(BINARY, words, { env: this.variables, stdio: "ignore" }));
  }

  async start() {
    const env = { ...this.variables, HOLDCO_BOARD_TOKEN: this.boardToken };
    const child = spawn(BINARY, ["serve", "--data-dir", join(this.folder, "data"), "--port", String(this.port)], {
      env,
    });
    this.process = child;
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (this.output += String(chunk)));
    await once(child, "spawn");
    await expect
      .poll(() =>
        fetch(`${this.url}/api/health`).then(
          ({ ok }) => ok,
          () => this.output,
        ),
      )
      .toBe(true);
  }

  /** The one-time link that the first start prints. */
  async signInLink() {
    const link = () => /\/sign-in#token=\S+/.exec(this.output)?.[0];
    await expect.poll(link).toBeDefined();
    return this.url + link();
  }

  async stop() {
    if (this.process?.exitCode !== null || this.process.signalCode) return;
    this.process.kill("SIGTERM");
    await once(this.process, "exit");
  }

  async remove() {
    for (const runner of this.runners) runner.kill("SIGKILL");
    await this.stop();
    await rm(this.folder, { recursive: true, force: true });
  }

  /** Calls the API as the board, or with another token. Anything but success throws. */
  async call<Reply = { id: string }>(method: string, path: string, body?: object, token = this.boardToken) {
    const isForm = body instanceof FormData;
    const response = await fetch(`${this.url}/api${path}`, {
      method,
      headers: { Authorization: `Bearer ${token}`, ...(body && !isForm && { "Content-Type": "application/json" }) },
      body: isForm ? body : body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return (await response.json()) as Reply;
  }
}

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}
