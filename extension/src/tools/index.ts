// The tools that this extension announces and runs. Each is joined to its definition by its name.

import { requireNoDialog } from "../action/dialogs.ts";
import { Failure } from "../failure.ts";
import { type Block, fitToClient, text } from "../result.ts";
import type { Call } from "../state/call.ts";
import { type Definition, readArguments, schemaOf } from "./args.ts";
import { askPerson } from "./ask-person.ts";
import { batch } from "./browser-batch.ts";
import { chooseBrowser } from "./choose-browser.ts";
import { computer } from "./computer/index.ts";
import { emulate } from "./emulate.ts";
import { exportScript, noteAction } from "./export-script.ts";
import { fileUpload } from "./file-upload.ts";
import { fillForm } from "./fill-form.ts";
import { find } from "./find.ts";
import { formInput } from "./form-input.ts";
import { pageText } from "./get-page-text.ts";
import { gifCreator } from "./gif-creator.ts";
import { inspect } from "./inspect.ts";
import { intentOf } from "./intent.ts";
import { javascript } from "./javascript-tool.ts";
import { logStep } from "./log-step.ts";
import { measurePage } from "./measure-page.ts";
import { mockRequest } from "./mock-request.ts";
import { navigate } from "./navigate.ts";
import { pageTools } from "./page-tools.ts";
import { readConsole } from "./read-console-messages.ts";
import { readNetwork } from "./read-network-requests.ts";
import { readPage } from "./read-page.ts";
import { readTable } from "./read-table.ts";
import { resizeWindow } from "./resize-window.ts";
import { saveDownload } from "./save-download.ts";
import { tabsClose } from "./tabs-close.ts";
import { tabsContext } from "./tabs-context.ts";
import { tabsCreate } from "./tabs-create.ts";
import { type Tool, onPage, onReading } from "./tool.ts";
import { uploadImage } from "./upload-image.ts";
import { waitFor } from "./wait-for.ts";

const IMPLEMENTATIONS: { [N in keyof ToolArguments]?: Tool<N> } = {
  tabs_context_mcp: tabsContext,
  tabs_create_mcp: tabsCreate,
  tabs_close_mcp: tabsClose,
  navigate: onPage(navigate, () => "navigate"),
  resize_window: onPage(resizeWindow),
  computer: onPage(computer, ({ action }) => action.replaceAll("_", " ")),
  form_input: onPage(formInput, () => "fill in"),
  fill_form: onPage(fillForm, () => "fill in"),
  file_upload: onPage(fileUpload, () => "upload"),
  upload_image: onPage(uploadImage, () => "upload"),
  javascript_tool: onPage(javascript),
  get_page_text: onReading(pageText),
  read_page: onReading(readPage),
  find: onReading(find),
  read_table: onPage(readTable),
  read_console_messages: onPage(readConsole),
  read_network_requests: onPage(readNetwork),
  wait_for: onPage(waitFor),
  save_download: saveDownload,
  emulate: onPage(emulate),
  inspect: onPage(inspect),
  mock_request: onPage(mockRequest),
  measure_page: onPage(measurePage),
  page_tools: onPage(pageTools),
  gif_creator: onPage(gifCreator),
  browser_batch: batch(runTool),
  export_script: exportScript,
  ask_person: askPerson,
  choose_browser: chooseBrowser,
};

const tools = new Map<string, { definition: Definition; run: Tool<never> }>();

export async function loadTools() {
  const load = async ([name, run]: [string, unknown]) => {
    const definition: Definition = await (await fetch(chrome.runtime.getURL(`definitions/${name}.json`))).json();
    return { definition, run: run as Tool<never> };
  };
  for (const tool of await Promise.all(Object.entries(IMPLEMENTATIONS).map(load)))
    tools.set(tool.definition.name, tool);
}

export function announcedTools() {
  return [...tools.keys()];
}

export async function runTool(call: Call, name: unknown, given: unknown): Promise<Block[]> {
  call.check();
  fitToClient(call, given);
  const tool = tools.get(String(name));
  if (!tool) throw new Failure(`This browser lacks the tool ${name}. It has ${[...tools.keys()].join(", ")}.`);
  const { args, unread } = readArguments(schemaOf(tool.definition), given);
  call.isScriptStep ||= Object(given).keep_dialog === true;
  if (call.isScriptStep && name !== "browser_batch" && Object(given).action !== "dialog") requireNoDialog(call);
  call.wantsListing = call.isScriptStep && Object(given).listing === true;
  call.intent = intentOf(tool.definition, given);
  const step = () => noteAction(call, tool.definition, given, () => tool.run(call, args as never));
  const blocks = await logStep(call, tool.definition, given, step);
  if (!unread().length) return blocks;
  return [...blocks, text(`Ignored, as this call has no use for them: ${unread().join(", ")}.`)];
}
