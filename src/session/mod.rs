//! A session, and the work that is done on the agent's side of a call.
//!
//! A call is checked, and then has two parts. Its *step* makes it fit to send (`plan`, `extension`,
//! `attach`, `default_tab`), routes it, reads the reply into blocks (`content`), learns the session's
//! tabs (`tabs`) and fetches files (`download`, `table`). Its *presentation* cuts the result to what the
//! agent can take, and puts the rest in files (`output`).
//! The tools about browsers never leave the relay (`browsers`). A step of a batch gets the same
//! treatment as a call of its own. The shell's verbs and a script's functions take steps with no
//! presentation (`verb`, `runs`).

mod agent;
mod attach;
mod browsers;
mod content;
mod default_tab;
mod download;
mod extension;
mod folder;
mod output;
mod places;
mod plan;
mod result;
mod running;
mod runs;
mod store;
mod table;
mod tabs;
mod upload;
mod verb;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::Value;
use tokio::sync::{Mutex, mpsc, watch};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, timeout_at};

pub(crate) use self::agent::{Agent, AskRoots};
pub use self::content::Block;
use self::default_tab::LoadIn;
use self::download::PartialFile;
pub(crate) use self::folder::OutputFolder;
pub(crate) use self::output::{image_paths, save_images};
pub(crate) use self::plan::Saves;
use self::plan::steps;
pub use self::result::ToolResult;
use self::running::OVERTIME;
pub(crate) use self::running::{Consent, Event, Running};
pub(crate) use self::runs::RunSlots;
use self::runs::Runs;
use self::store::Store;
pub(crate) use self::table::Table;
use self::tabs::Known;
pub(crate) use self::verb::{Given, Reader};
use crate::config::Settings;
use crate::relay::{Channel, Notice, Relay, SessionOptions};
use crate::router::Call;
use crate::wire::{Json, TabId};
use crate::{script, tools};

/// How many bytes of a script's output an agent gets, if it has no limit of its own.
const DEFAULT_ROOM: usize = 50_000;

/// Who a session serves, which decides what it may see of the relay's machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Audience {
    /// The relay's only agent.
    Alone,
    /// One of several agents that may use this machine's files.
    OneOfMany,
    /// Somebody whose files are not this machine's.
    Stranger,
}

/// One agent's line to one browser, with a tab group of its own. It ends with its last clone.
#[derive(Clone)]
pub struct Session(Arc<Inner>);

struct Inner {
    channel: Channel,
    audience: Audience,
    agent: Agent,
    known: watch::Sender<Known>,
    /// There for a named session.
    store: Option<Store>,
    /// Held from a call's start until the router has it, so that no later call overtakes one that
    /// must first read a file or ask the browser something.
    order: Mutex<()>,
    partial_file: Mutex<Option<PartialFile>>,
    runs: Runs,
}

/// What the parts of one call share.
struct SessionCall<'a> {
    session: &'a Inner,
    notices: mpsc::UnboundedSender<Notice>,
    deadline: Instant,
}

/// How a step chooses its tab, and who gets its result.
#[derive(Default)]
struct StepOptions {
    /// The default tab, if it is not the session's. The step leaves here the tab that it used.
    tab: Option<TabId>,
    load_in: LoadIn,
    reader: Reader,
}

impl Relay {
    /// Opens a session. It chooses its browser at its first call.
    pub fn session(&self, options: &SessionOptions) -> Session {
        self.session_for(
            Audience::Alone,
            Agent::default(),
            options,
            RunSlots::default(),
        )
    }

    pub(crate) fn session_for(
        &self,
        audience: Audience,
        agent: Agent,
        options: &SessionOptions,
        run_slots: RunSlots,
    ) -> Session {
        let channel = self.channel(options, audience == Audience::Alone);
        if let Some(name) = &agent.name {
            channel.name_agent(name);
        }
        let store = options.name.as_ref().map(|name| Store::of(name, &channel));
        Session(Arc::new(Inner {
            channel,
            audience,
            agent,
            known: watch::Sender::default(),
            store,
            order: Mutex::default(),
            partial_file: Mutex::default(),
            runs: Runs::new(run_slots),
        }))
    }
}

impl Session {
    /// Calls a tool, and returns by `BRIDGE_CALL_TIMEOUT`. Dropping the future cancels the call.
    ///
    /// A permission prompt from the Claude in Chrome extension is refused, and the result says so.
    pub async fn call(&self, tool: &str, args: Value) -> ToolResult {
        self.call_reporting(tool, args, |_| {}).await
    }

    /// Like [`Self::call`], and tells `report` whatever the call waits for.
    pub(crate) async fn call_reporting(
        &self,
        tool: &str,
        args: Value,
        report: impl FnMut(String),
    ) -> ToolResult {
        let deadline = Instant::now() + self.0.settings().call_timeout;
        Self::follow(self.start(tool, args, deadline), report).await
    }

    /// Waits for a call whose caller can show progress, but no prompt.
    async fn follow(mut running: Running, mut report: impl FnMut(String)) -> ToolResult {
        loop {
            match running.next().await {
                Event::Done(result) => return result,
                Event::Prompt => running.answer(Consent::Unasked),
                Event::Progress(message) => report(message),
            }
        }
    }

    /// Like [`Self::call`], for a caller that follows progress and answers prompts.
    pub(crate) fn start(&self, tool: &str, args: Value, deadline: Instant) -> Running {
        let tool = tool.to_owned();
        self.start_work(deadline, |call| {
            Box::pin(async move { call.run(&tool, args).await.unwrap_or_else(|early| early) })
        })
    }

    fn start_work(
        &self,
        deadline: Instant,
        work: impl FnOnce(SessionCall<'_>) -> BoxFuture<'_, ToolResult> + Send + 'static,
    ) -> Running {
        let session = self.0.clone();
        let (notices, heard) = mpsc::unbounded_channel();
        let work = async move {
            let call = SessionCall {
                session: &session,
                notices,
                deadline,
            };
            work(call).await
        };
        Running::new(Box::pin(work), heard, deadline)
    }

    /// The session's tabs, as they were last listed.
    pub(crate) fn tabs(&self) -> Vec<TabId> {
        self.0.known.borrow().tabs.ids.clone()
    }
}

impl Inner {
    fn settings(&self) -> &Settings {
        self.channel.relay().settings()
    }

    fn output_folder(&self) -> OutputFolder {
        match self.audience {
            Audience::Stranger => OutputFolder::Closed,
            _ => OutputFolder::new(self.settings().output_dir.clone()),
        }
    }
}

impl SessionCall<'_> {
    /// `Err` is the result of a call that ended before it was routed.
    async fn run(&self, tool: &str, mut args: Value) -> Result<ToolResult, ToolResult> {
        check(tool, &mut args)?;
        let saves = Saves::take_from(tool, &mut args);
        let has_own_limit = steps(tool, &mut args).any(|(_, args)| args.get("max_chars").is_some());
        let agent = &self.session.agent;
        let mut limit = agent
            .result_limit
            .zip(agent.room())
            .filter(|_| !has_own_limit);
        let result = if tool == script::RUN {
            // The extension cuts any other result to this size by itself.
            limit.get_or_insert((DEFAULT_ROOM, DEFAULT_ROOM));
            self.run_script(&args).await
        } else {
            self.step(tool, args, &mut StepOptions::default()).await?
        };
        let room = limit.filter(|(limit, _)| output::text_size(&result) > *limit);
        Ok(self
            .present(result, saves, room.map(|(_, room)| room))
            .await)
    }

    /// Takes a checked call to the browser and back, and gives its whole result.
    async fn step(
        &self,
        tool: &str,
        mut args: Value,
        options: &mut StepOptions,
    ) -> Result<ToolResult, ToolResult> {
        // These wait for no earlier call, as they are how an agent learns why calls wait.
        if matches!(tool, "bridge_status" | "list_connected_browsers") {
            self.before_sending(self.restore()).await?;
            return Ok(match tool {
                "bridge_status" => self.bridge_status().await,
                _ => self.list_browsers().await,
            });
        }
        let take_turn = async {
            let order = self.session.order.lock().await;
            self.restore().await.map(|()| order)
        };
        let order = self.before_sending(take_turn).await?;
        if tool == "select_browser" {
            let wanted = args["deviceId"].as_str().unwrap_or_default();
            return Ok(self.select_browser(wanted).await);
        }
        if tool == "switch_browser" {
            drop(order);
            return Ok(self.switch_browser().await);
        }
        let prepare = async {
            let demands = self.suit_extension(tool, &mut args).await?;
            let mut args = self.attach_files(tool, args).await?;
            let choosing = self.choose_tabs(tool, &mut args, &mut options.tab, options.load_in);
            Ok((choosing.await?, demands, args))
        };
        let (notes, demands, mut args) = self.before_sending(prepare).await?;
        options.reader.mark(&mut args);
        let sent = self.send(tool, &args);
        drop(order);
        let mut result = self.follow_tabs(tool, &mut args, sent.await).await;
        self.save_or_warn().await;
        notes.into_iter().for_each(|note| result.add_note(note));
        if let Some(ignored) = demands.ignored().filter(|_| result.path.is_some()) {
            result.note(ignored);
        }
        if tool == script::EXPORT {
            result = verb::as_script(result);
        }
        let result = self.fetch_files(result).await;
        Ok(self.take_tables(result).await)
    }

    /// Bounds work that comes before the call is handed to the router, so it is known not to have run.
    /// A question to the browser ends a moment sooner by itself, and gives a better reason.
    async fn before_sending<T>(
        &self,
        work: impl Future<Output = Result<T, ToolResult>>,
    ) -> Result<T, ToolResult> {
        let done = timeout_at(self.deadline + OVERTIME / 2, work).await;
        done.unwrap_or_else(|_| {
            Err(ToolResult::not_sent(
                "BRIDGE_CALL_TIMEOUT ran out while the call waited for a file or for an earlier call. Call again.",
            ))
        })
    }

    /// Hands the call to the router now; the future gives its result.
    fn send(&self, tool: &str, args: &Value) -> impl Future<Output = ToolResult> + use<> {
        let call = Call {
            tool: tool.to_owned(),
            args: Json::of(args),
            is_read: tools::is_read(tool, args),
        };
        let sent =
            self.session
                .channel
                .send(call, self.deadline.into_std(), Some(self.notices.clone()));
        async { sent.await.map_or_else(ToolResult::from, ToolResult::from) }
    }

    /// Fits a whole result to the agent. With `room`, its text is cut to that many bytes.
    async fn present(
        &self,
        mut result: ToolResult,
        saves: Saves,
        room: Option<usize>,
    ) -> ToolResult {
        let agent = &self.session.agent;
        let moves_gifs = agent.refuses_gifs && result.content.iter().any(output::is_gif);
        if room.is_none() && !moves_gifs && !saves.is_asked() && !output::overflows(&result) {
            return result;
        }
        let folder = self.session.output_folder();
        let write = move || {
            let images = result
                .content
                .iter()
                .filter(|block| block.as_text().is_none())
                .count();
            save_images(&mut result, &folder, |nth| saves.wants(nth, images));
            if moves_gifs {
                output::move_gifs(&mut result, &folder);
            }
            if let Some(room) = room {
                output::cut_text(&mut result, &folder, room);
            }
            output::fit(&mut result, &folder);
            result
        };
        spawn_blocking(write)
            .await
            .unwrap_or_else(|_| ToolResult::stopped())
    }
}

fn check(tool: &str, args: &mut Value) -> Result<(), ToolResult> {
    tools::check(tool, args).map_err(|bad| {
        ToolResult::not_sent(format!(
            "Bad arguments for {tool:.128}: {bad}. Mend that and call again."
        ))
    })
}
