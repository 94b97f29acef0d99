// Keeps a host running. Opening a port starts one, so a dead host is started again by retrying for ever: by
// timer while the worker lives, and by an alarm once Chrome has stopped it. A host ends with its worker, and
// cannot wake another, so while there is a host an alarm is always about to ring.

import { host, settings } from "../state/settings.ts";
import { changed } from "../state/store.ts";
import { HostConnection } from "./connection.ts";
import { setCurrent } from "./current.ts";
import { isIdle, serve, sessionOwners, stopOrphans } from "./dispatch.ts";
import { journal } from "./journal.ts";
import { isUpgradeDue, reloadUpgraded } from "./upgrade.ts";

const PROTOCOL = 2;
const OLD_HOST =
  "The browser's extension is newer than its host, and cannot work with it. Upgrade tabrelay on the browser's machine.";
const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 10_000;
const REVIVE_MS = 1500;

/** Chrome lets a repeating alarm ring only twice a minute, so this one is set anew each time. */
function setRevivingAlarm() {
  void chrome.alarms.create("revive", { when: Date.now() + REVIVE_MS });
}

export function keepConnected(ready: Promise<unknown>, tools: () => string[]) {
  let current: HostConnection | undefined;
  let announcedName: string | null = null;
  let delay = FIRST_RETRY_MS;
  let retry = 0;

  function hello(more?: object) {
    announcedName = settings.name;
    current?.send({
      type: "hello",
      protocol: PROTOCOL,
      version: chrome.runtime.getManifest().version,
      device_id: settings.deviceId,
      name: settings.name,
      tools: tools(),
      ...more,
    });
  }

  async function open() {
    await ready;
    if (current) return;
    /** Until the host has answered the `hello`. */
    let offered: ReturnType<typeof journal.handOver> | undefined = journal.handOver();
    let upgrading = false;

    async function welcome() {
      const messages = offered?.messages ?? [];
      offered = undefined;
      setRevivingAlarm();
      stopOrphans();
      for (const message of messages) connection.send(message);
      upgrading = await isUpgradeDue();
      if (upgrading) connection.send({ type: "leave" });
    }

    const connection = new HostConnection((message) => {
      if (message.type !== "host_state") return serve(connection, message);
      // A newer host refuses the calls by itself.
      if (message.protocol < PROTOCOL) connection.refusal = OLD_HOST;
      delay = FIRST_RETRY_MS;
      Object.assign(host, {
        connected: true,
        shared: message.shared === true,
        allowsUnlisted: message.sites === "allow",
      });
      changed.raise();
      if (offered) void welcome();
    });
    connection.closed.addEventListener("abort", async () => {
      Object.assign(host, { connected: false, shared: false, problem: connection.closed.reason });
      changed.raise();
      // No host may start between the saving of the journal and the reload.
      if (upgrading && isIdle()) await reloadUpgraded();
      current = undefined;
      clearTimeout(retry);
      retry = setTimeout(open, delay);
      delay = Math.min(delay * 2, LONGEST_RETRY_MS);
    });
    current = connection;
    hello({ journal: offered.journal, owners: sessionOwners() });
    setCurrent(connection);
  }

  changed.listen(() => settings.name !== announcedName && hello());
  chrome.alarms.onAlarm.addListener(({ name }) => {
    if (name === "connect") journal.sweep();
    if (host.connected) setRevivingAlarm();
    else void open();
  });
  chrome.runtime.onStartup.addListener(open);
  void chrome.alarms.create("connect", { periodInMinutes: 0.5 });
  void open();
}
