// Chromium and a static server, for the browser tests and the benchmark.

import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

import sirv from "sirv";

export const root = fileURLToPath(new URL("..", import.meta.url));

export const launchOptions = {
  executablePath: process.env.CHROMIUM || undefined,
  args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  // Scroll bars affect layout and paint time, so they stay enabled as in a user's browser.
  ignoreDefaultArgs: ["--hide-scrollbars"],
};

/**
 * Serves `directory` on the loopback address, under the path `/sub/`, with `headers` added to each response.
 * @param {string} directory
 * @param {Record<string, string>} headers
 * @param {(path: string) => void} onRequest
 */
export async function serve(directory, headers = {}, onRequest = () => {}) {
  const serveFile = sirv(directory, { dev: true, setHeaders: (response) => response.setHeaders(new Map(Object.entries(headers))) });
  const server = createServer((request, response) => {
    request.url = request.url?.startsWith("/sub/") ? request.url.slice("/sub".length) : "/outside-the-site";
    onRequest(request.url);
    serveFile(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/sub/`, close: () => server.close().closeAllConnections() };
}
