import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { messageOf } from "../../errors.js";
import { WARM_UP } from "../../paraphrase/options.js";
import { type AppOptions, createApp } from "./app.js";
import { ChildBackend, type ChildOptions } from "./child.js";
import { Queue } from "./queue.js";

export interface ServeOptions extends AppOptions, ChildOptions {
  port: number;
  /** The most texts that may wait. */
  queue: number;
}

export interface RunningServer {
  url: string;
  /** Takes no more requests, and ends once those under way have been answered. */
  close(): Promise<void>;
}

export async function serve(options: ServeOptions): Promise<RunningServer> {
  const { host, port } = options;
  const backend = new ChildBackend(options);
  const app = await createApp(new Queue(backend, options.queue), options);
  const server = createServer(getRequestListener(app.fetch));
  let answering = 0;
  // Idle keep-alive connections must not keep a closed server running.
  const closeIfDone = (): void => {
    if (!server.listening && answering === 0) server.closeAllConnections();
  };
  server.on("request", (_, response) => {
    answering++;
    if (!server.listening) response.setHeader("Connection", "close");
    response.on("close", () => {
      answering--;
      closeIfDone();
    });
  });
  try {
    await backend.run([WARM_UP]);
    await once(server.listen(port, host), "listening").catch((error) => {
      throw new Error(
        `Cannot listen on ${host}, port ${port}: ${messageOf(error)}. ` +
          "Choose another --host or --port.",
      );
    });
  } catch (error) {
    await backend.dispose();
    throw error;
  }
  const address = server.address() as AddressInfo;
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${address.port}`,
    async close() {
      const closed = once(server.close(), "close");
      closeIfDone();
      await closed;
      await backend.dispose();
    },
  };
}
