// A web server on loopback, with the fixture pages and whatever a suite adds.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const PORT = 8800;

/** @param {Record<string, (query: URLSearchParams, posted: string) => string | Promise<string>>} routes By path. */
export async function serve(routes) {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://site");
    const file = `fixtures/pages${pathname}`.replace("pages/packages", "node_modules");
    const body = await (routes[pathname]?.(searchParams, await text(request)) ?? readFile(file).catch(() => undefined));
    const status = body ? 200 : body === "" ? 204 : 404;
    response.writeHead(status, { "content-type": file.endsWith(".js") ? "text/javascript" : "text/html" });
    response.end(body);
  });
  await once(server.listen(PORT, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${PORT}`, close: () => server.close().closeAllConnections() };
}
