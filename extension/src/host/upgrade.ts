// Takes up an upgrade with no help from the person. When the files on disk are of another build than the
// code that runs, the worker asks its host to leave, and reloads the extension. A reload clears what the
// browser keeps for a session, so that and the journal are left in a file for the next worker.

import { BUILD } from "../build.js";
import { ignore } from "../failure.ts";
import { sessions } from "../state/sessions.ts";
import { releaseIfUngrouped, releaseTab } from "../tabs/membership.ts";
import { journal } from "./journal.ts";

const FILE = "handover.json";
const FORMAT = 1;
/** An older file is left over from a reload that failed. Its tabs may have changed hands since. */
const FRESH_MS = 60_000;
/** A worker that still runs this long after asking for a reload goes on as it is. */
const RELOAD_MS = 5000;

/** The last build that a reload was asked for. If that did not bring it, another would not either. */
let tried = "";
let onDisk = "";
let tookOver = false;

export async function isUpgradeDue() {
  const source = await fetch(chrome.runtime.getURL("build.js"))
    .then((response) => response.text())
    .catch(ignore);
  onDisk = /BUILD = "(\w+)"/.exec(source ?? "")?.[1] ?? BUILD;
  return onDisk !== BUILD && onDisk !== tried;
}

/** Call it with no host and no call running. It returns only if the extension was not reloaded. */
export async function reloadUpgraded() {
  tried = onDisk;
  const saved = journal.save();
  try {
    const stored = await chrome.storage.session.get(null);
    const folder = await navigator.storage.getDirectory();
    const file = await (await folder.getFileHandle(FILE, { create: true })).createWritable();
    await file.write(JSON.stringify({ format: FORMAT, at: Date.now(), tried, journal: saved, stored }));
    await file.close();
    // The file now speaks for the epoch, so this worker must start nothing more in it.
    journal.renew();
    chrome.runtime.reload();
    await new Promise((resolve) => setTimeout(resolve, RELOAD_MS));
    await folder.removeEntry(FILE);
  } catch (error) {
    console.warn("The extension could not hand over to its upgrade.", error);
  }
}

/** Goes on where the worker before an upgrade stopped. Call it before anything is read from storage. */
export async function takeOver() {
  try {
    const folder = await navigator.storage.getDirectory();
    const handle = await folder.getFileHandle(FILE).catch(ignore);
    if (!handle) return;
    const text = await (await handle.getFile()).text();
    // It is removed first: a second worker that read it would not know what the first had started.
    await folder.removeEntry(FILE);
    const left = JSON.parse(text);
    if (left.format !== FORMAT || Math.abs(Date.now() - left.at) > FRESH_MS) return;
    await chrome.storage.session.set(left.stored);
    [tried, tookOver] = [left.tried, true];
    journal.restore(left.journal);
  } catch (error) {
    journal.renew();
    console.warn("What the worker before the upgrade left could not be read.", error);
  }
}

/** No worker heard of the tabs that the person closed or took back during the reload. */
export async function dropLostTabs() {
  if (!tookOver) return;
  const members = [...sessions.values()].flatMap(({ tabs }) => tabs);
  for (const { tabId } of members) {
    await ((await chrome.tabs.get(tabId).catch(ignore)) ? releaseIfUngrouped(tabId) : releaseTab(tabId));
  }
}
