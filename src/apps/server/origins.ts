// A server on loopback is meant for this machine's programs, and not for any web page that it shows.
import { InputError } from "../../errors.js";

export function isLoopback(host: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|\[?::1\]?)$/i.test(host);
}

function urlOf(text: string): URL | undefined {
  const address = text.includes("://") ? text : `http://${text}`;
  return URL.canParse(address) ? new URL(address) : undefined;
}

/** The host names and origins that may reach the server besides its own. */
export class Allowed {
  private readonly entries: { url: URL; exact: boolean }[];

  /** An origin allows just that. A bare name allows it with any scheme, and any port if it has none. */
  constructor(names: string[]) {
    this.entries = names.map((name) => {
      const url = urlOf(name);
      if (url && !name.includes("*")) return { url, exact: name.includes("://") };
      throw new InputError(`--allow takes a host name or an origin, not "${name}".`);
    });
  }

  hasHost(host: string): boolean {
    const name = urlOf(host)?.hostname ?? "";
    return isLoopback(name) || this.entries.some(({ url }) => url.hostname === name);
  }

  hasOrigin(origin: string): boolean {
    const given = origin.includes("://") ? urlOf(origin) : undefined;
    return this.entries.some(({ url, exact }) => {
      if (exact) return url.origin === given?.origin;
      return url.port === "" ? url.hostname === given?.hostname : url.host === given?.host;
    });
  }

  /** What a request names that is not allowed, if anything. A page of the server's own is. */
  strangerIn(host: string, origin: string | undefined): string | undefined {
    if (!this.hasHost(host)) return host;
    const own = origin === undefined || origin.replace(/^https?:\/\//, "") === host;
    return own || this.hasOrigin(origin) ? undefined : origin;
  }
}
