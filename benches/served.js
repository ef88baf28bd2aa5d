// `plotwright serve`, with a copy of a bundled strategy playing against the original.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

const PROGRAM = resolve(process.env.PLOTWRIGHT ?? "target/release/plotwright");

export async function serveCopyOf(strategy) {
  const folder = mkdtempSync(join(tmpdir(), "plotwright-bench-"));
  const script = join(folder, "mine.rhai");
  execFileSync(PROGRAM, ["new", script, "--from", strategy], { stdio: "ignore" });
  const options = { stdio: ["ignore", "pipe", "ignore"] };
  const server = spawn(PROGRAM, ["serve", script, strategy, "--no-open", "--seed", "1"], options);
  const [address] = await once(createInterface(server.stdout), "line");
  const stop = async () => {
    server.kill();
    await once(server, "exit");
    rmSync(folder, { recursive: true });
  };
  return { address, folder, script, text: readFileSync(script, "utf8"), pid: server.pid, stop };
}
