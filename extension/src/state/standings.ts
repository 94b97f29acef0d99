// The person's answers about sites, as they hold for one session.

import type { Standings } from "../standings.ts";
import type { Session } from "./sessions.ts";
import { host, settings } from "./settings.ts";

export function standingsOf(session: Session | undefined): Standings {
  const sitesThat = (areRefused: boolean) =>
    settings.sites.filter(({ rule }) => (rule === "never") === areRefused).map(({ site }) => site);
  const { allowsUnlisted } = host;
  return {
    allowed: allowsUnlisted ? [] : [...sitesThat(false), ...(session?.once ?? [])],
    refused: sitesThat(true),
    allowsUnlisted,
  };
}
