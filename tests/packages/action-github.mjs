// A small GitHub on loopback: one private repository, over git's HTTP protocol, and the API for comments.
// It follows GitHub's REST documentation: "Issue comments", "Using pagination" and "Rate limits".

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import { buffer } from "node:stream/consumers";
import { Project } from "../support.mjs";

export const REPOSITORY = "studio/game";
/** The first is the step's input, and actions/checkout leaves the second in the checkout. */
export const [TOKEN, CHECKOUT_TOKEN] = ["ghs_forTheStep", "ghs_forTheCheckout"];
export const BOT = { login: "github-actions[bot]", type: "Bot" };

export const basic = (token) => `basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`;

export class GitHub {
  /** What {@link TOKEN} may do, and who it is. */
  may = { push: true, comment: true };
  user = BOT;
  comments = [];
  /** Files by their paths, such as those of a release. */
  files = {};
  /** Each has `method`, `url`, `authorization` and `time`. */
  requests = [];
  /** `[status, headers, message]`, given in place of the API's next answers. */
  faults = [];
  /** Each is called before one push, and may push something else first. */
  beforePush = [];

  static async start(t) {
    const github = new GitHub();
    github.root = new Project(t);
    github.bare = github.root.path(REPOSITORY);
    const server = http.createServer(async (request, response) => {
      const [status, headers, body] = github.#answer(request, await buffer(request));
      response.writeHead(status, headers).end(body);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close());
    github.url = `http://127.0.0.1:${server.address().port}`;
    return github;
  }

  /** The requests that change something. */
  writes() {
    const isWrite = ({ method, url }) => (url.startsWith("/api/") ? method !== "GET" : url.includes("receive-pack"));
    return this.requests.filter(isWrite);
  }

  #answer(request, body) {
    const { method, url, headersDistinct } = request;
    const [authorization, second] = headersDistinct.authorization ?? [];
    this.requests.push({ method, url, authorization, time: Date.now() });
    if (second) return [400, {}, 'Duplicate header: "Authorization"'];
    if (url.startsWith(`/${REPOSITORY}/`)) return this.#git(request, body);
    if (!url.startsWith("/api/")) return [this.files[url] ? 200 : 404, {}, this.files[url]];
    const [status, headers, json] = this.faults.shift() ?? this.#api(request, body);
    return [status, headers, JSON.stringify(status < 400 ? json : { message: json })];
  }

  #git({ method, url, headers }, input) {
    if (![TOKEN, CHECKOUT_TOKEN].map(basic).includes(headers.authorization)) return [404, {}, "Repository not found."];
    if (url.includes("git-receive-pack")) {
      if (!this.may.push || headers.authorization !== basic(TOKEN)) {
        return [403, { "content-type": "text/plain" }, "Write access to repository not granted."];
      }
      if (method === "GET") this.beforePush.shift()?.();
    }
    const [PATH_INFO, QUERY_STRING] = url.split("?");
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: this.root.folder,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: headers["git-protocol"],
      REMOTE_USER: "someone",
      REQUEST_METHOD: method,
      CONTENT_TYPE: headers["content-type"],
      HTTP_CONTENT_ENCODING: headers["content-encoding"],
      PATH_INFO,
      QUERY_STRING,
    };
    const { stdout } = spawnSync("git", ["http-backend"], { env, input });
    const end = stdout.indexOf("\r\n\r\n");
    const lines = stdout.toString("utf8", 0, end).split("\r\n");
    const { Status = "200", ...fields } = Object.fromEntries(lines.map((line) => line.split(": ")));
    return [parseInt(Status), fields, stdout.subarray(end + 4)];
  }

  #api({ method, url, headers }, input) {
    const refused = [403, {}, "Resource not accessible by integration"];
    if (!headers["user-agent"]) return [403, {}, "Please make sure your request has a User-Agent header."];
    if (headers.authorization !== `Bearer ${TOKEN}`) return [401, {}, "Bad credentials"];
    const { pathname, searchParams } = new URL(url, this.url);
    if (pathname === "/api/user") return this.user === BOT ? refused : [200, {}, this.user];

    // A link to another page names the repository by its id.
    const route = `${method} ${pathname.replace(new RegExp(`^/api/(repos/${REPOSITORY}|repositories/42)/`), "")}`;
    if (route === "GET issues/7/comments") {
      const size = Math.min(Number(searchParams.get("per_page") ?? 30), 100);
      const page = Number(searchParams.get("page") ?? 1);
      const last = Math.ceil(this.comments.length / size);
      const pages = { ...(page > 1 && { prev: page - 1 }), ...(page < last && { next: page + 1, last }) };
      const start = `${this.url}/api/repositories/42/issues/7/comments?per_page=${size}`;
      const link = Object.entries(pages).map(([rel, page]) => `<${start}&page=${page}>; rel="${rel}"`);
      return [200, last > 1 ? { link: link.join(", ") } : {}, this.comments.slice((page - 1) * size, page * size)];
    }
    const old = this.comments.find(({ id }) => route === `PATCH issues/comments/${id}`);
    if (!old && route !== "POST issues/7/comments") return [404, {}, "Not Found"];
    if (!this.may.comment) return refused;
    const { body } = JSON.parse(input);
    if (body.length > 65_536) return [422, {}, "Validation Failed"];
    return old ? [200, {}, Object.assign(old, { body })] : [201, {}, this.addComment(body)];
  }

  addComment(body, user = this.user) {
    this.comments.push({ id: 1000 + this.comments.length, body, user });
    return this.comments.at(-1);
  }
}
