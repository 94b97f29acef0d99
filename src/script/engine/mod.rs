//! Runs a script's JavaScript in QuickJS, on a thread of its own.
//!
//! The script has no files, network, modules or timers. All it can do is print, and ask for a step,
//! at which its thread blocks until the answer comes. So a script whose step is not answered is
//! paused, and one whose [`Engine`] is dropped is stopped.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rquickjs::context::EvalOptions;
use rquickjs::convert::Coerced;
use rquickjs::{Context, Ctx, Exception, Function, Object, Runtime};
use serde_json::Value;
use tokio::sync::mpsc;

use super::verbs::{VERBS, Verb};
use crate::wire::mend_surrogates;

const PRELUDE: &str = include_str!("prelude.js");
/// The script's name in a stack trace.
const FILE: &str = "script";
/// A table of 100,000 rows and 10 columns fits.
const MEMORY: usize = 256 << 20;
const STACK: usize = 2 << 20;
/// QuickJS checks its stack only now and then, so the thread has much more.
const THREAD_STACK: usize = 4 * STACK;
/// How long a script may compute between two steps.
const COMPUTING: Duration = Duration::from_secs(10);
/// How much of an error's message is kept.
const MESSAGE_CHARS: usize = 4000;

/// What a script wants next.
#[derive(Debug, PartialEq)]
pub(crate) enum Message {
    /// It waits for [`Engine::answer`].
    Step {
        function: String,
        values: Result<Vec<Value>, String>,
        line: Option<usize>,
    },
    Print(String),
    /// The last message: what it returned, in words.
    End(Result<Option<String>, Thrown>),
}

/// Why a script ended early.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Thrown {
    pub(crate) message: String,
    pub(crate) line: Option<usize>,
}

impl Thrown {
    fn new(message: impl ToString) -> Self {
        Self {
            message: message.to_string(),
            line: None,
        }
    }
}

/// A running script. Dropping it stops the script.
pub(crate) struct Engine {
    messages: mpsc::Receiver<Message>,
    answers: std::sync::mpsc::Sender<String>,
}

impl Engine {
    pub(crate) fn start(code: String, args: &Value) -> std::io::Result<Self> {
        Self::start_within(code, args, COMPUTING)
    }

    fn start_within(code: String, args: &Value, computing: Duration) -> std::io::Result<Self> {
        let (sender, messages) = mpsc::channel(1);
        let (answers, answered) = std::sync::mpsc::channel();
        let args = args.to_string();
        let work = move || {
            let host = Rc::new(Host {
                sender,
                answered,
                computing,
                time_up: Cell::new(Instant::now() + computing),
                line: Cell::new(None),
                returned: RefCell::new(None),
                rejections: RefCell::default(),
            });
            let end = run(&host, &code, args);
            let _ = host.sender.blocking_send(Message::End(end));
        };
        let thread = std::thread::Builder::new().name(FILE.to_owned());
        thread.stack_size(THREAD_STACK).spawn(work)?;
        Ok(Self { messages, answers })
    }

    /// Cancel-safe.
    pub(crate) async fn next(&mut self) -> Message {
        let lost = || Message::End(Err(Thrown::new("The script's engine failed.")));
        self.messages.recv().await.unwrap_or_else(lost)
    }

    /// Ends the step that the script waits in, with `{value}` or with `{error, outcome}`.
    pub(crate) fn answer(&self, answer: &Value) {
        let _ = self.answers.send(answer.to_string());
    }
}

/// The thread's side of the [`Engine`].
struct Host {
    sender: mpsc::Sender<Message>,
    answered: std::sync::mpsc::Receiver<String>,
    computing: Duration,
    time_up: Cell<Instant>,
    /// The line of the latest step.
    line: Cell<Option<usize>>,
    returned: RefCell<Option<Option<String>>>,
    /// The errors of promises that nothing has caught so far, each with its promise's identity.
    rejections: RefCell<Vec<(u64, Thrown)>>,
}

impl Host {
    fn must_stop(&self) -> bool {
        self.sender.is_closed() || Instant::now() >= self.time_up.get()
    }

    fn step(&self, function: String, values: &str, stack: &str) -> Option<String> {
        if self.must_stop() {
            return None;
        }
        self.line.set(line_in(stack));
        let values = serde_json::from_slice(&mend_surrogates(values.as_bytes()));
        let step = Message::Step {
            function,
            values: values.map_err(|error| format!("Its values cannot be sent: {error}")),
            line: self.line.get(),
        };
        self.sender.blocking_send(step).ok()?;
        let answer = self.answered.recv().ok()?;
        self.time_up.set(Instant::now() + self.computing);
        Some(answer)
    }

    fn print(&self, line: String) {
        let has_room = self.sender.capacity() > 0;
        let began = Instant::now();
        let _ = self.sender.blocking_send(Message::Print(line));
        // Waiting for a paused run to be resumed is not computing.
        let waited = began.elapsed();
        if !has_room && waited > self.computing / 100 {
            self.time_up.set(self.time_up.get() + waited);
        }
    }
}

fn run(host: &Rc<Host>, code: &str, args: String) -> Result<Option<String>, Thrown> {
    let runtime = Runtime::new().map_err(Thrown::new)?;
    runtime.set_memory_limit(MEMORY);
    runtime.set_max_stack_size(STACK);
    let stopping = host.clone();
    runtime.set_interrupt_handler(Some(Box::new(move || stopping.must_stop())));
    let (tracking, identities) = (host.clone(), RandomState::new());
    runtime.set_host_promise_rejection_tracker(Some(Box::new(
        move |_, promise, reason, caught| {
            const MOST: usize = 1000;
            let (promise, thrown) = (
                identities.hash_one(promise),
                (!caught).then(|| describe(&reason)),
            );
            let mut rejections = tracking.rejections.borrow_mut();
            match thrown {
                Some(thrown) if rejections.len() < MOST => rejections.push((promise, thrown)),
                Some(_) => {}
                None => {
                    let at = rejections.iter().rposition(|(one, _)| *one == promise);
                    at.map(|at| rejections.remove(at));
                }
            }
        },
    )));
    let context = Context::full(&runtime).map_err(Thrown::new)?;
    let started = context.with(|ctx| {
        begin(&ctx, host, code, args).map_err(|error| match error {
            rquickjs::Error::Exception => describe(&ctx.catch()),
            other => Thrown::new(other),
        })
    });
    while !host.must_stop() && context.with(|ctx| ctx.drain_jobs().is_err()) {}

    let (returned, rejections) = (host.returned.take(), host.rejections.take());
    if Instant::now() >= host.time_up.get() {
        let after = host
            .line
            .get()
            .map(|line| format!(" after its step in line {line}"));
        return Err(Thrown::new(format!(
            "The script computed for {} s{}, and was stopped. To wait for a page, use wait().",
            host.computing.as_secs(),
            after.unwrap_or_default()
        )));
    }
    let failure = started
        .err()
        .or(rejections.into_iter().next().map(|(_, thrown)| thrown));
    match (failure, returned) {
        (Some(mut thrown), _) => {
            // An unclosed bracket is found only in what the code was wrapped in.
            thrown.line = thrown.line.map(|line| line.min(code.lines().count()));
            Err(thrown)
        }
        (None, Some(returned)) => Ok(returned),
        (None, None) => Err(Thrown::new("The script awaits a promise that never ends.")),
    }
}

/// Sets up the functions, and runs the code as far as its first `await`.
fn begin<'js>(ctx: &Ctx<'js>, host: &Rc<Host>, code: &str, args: String) -> rquickjs::Result<()> {
    let calls = Object::new(ctx.clone())?;
    let (stepping, printing, finishing) = (host.clone(), host.clone(), host.clone());
    let step = move |ctx: Ctx<'js>, function: String, values: String, stack: Coerced<String>| {
        let answer = stepping.step(function, &values, &stack);
        answer.ok_or_else(|| Exception::throw_internal(&ctx, "The script was stopped."))
    };
    let print = move |line: String| printing.print(line);
    let finish = move |value: Option<String>| drop(finishing.returned.replace(Some(value)));
    calls.set("step", Function::new(ctx.clone(), step)?)?;
    calls.set("print", Function::new(ctx.clone(), print)?)?;
    calls.set("finish", Function::new(ctx.clone(), finish)?)?;
    let names = Vec::from_iter(VERBS.iter().map(Verb::function).chain(["call"]));
    let finish: Function = ctx
        .eval::<Function, _>(PRELUDE)?
        .call((calls, names, args))?;

    let eval = |source: &str, promise| {
        let mut options = EvalOptions::default();
        (options.strict, options.promise) = (false, promise);
        options.filename = Some(FILE.to_owned());
        ctx.eval_with_options::<rquickjs::Value, _>(source, options)
    };
    // An error while the code runs rejects its promise. So an error here is one of syntax, such as
    // a `return` outside a function, and nothing has run yet.
    match eval(code, true) {
        Ok(running) => finish.call((running, false)),
        Err(stopped) if host.must_stop() => Err(stopped),
        Err(_) => {
            let first = ctx.catch();
            let is_syntax = first.as_object().and_then(|error| error.get("name").ok());
            if is_syntax != Some("SyntaxError".to_owned()) {
                return Err(ctx.throw(first));
            }
            finish.call((eval(&format!("(async () => {{{code}\n}})()"), false)?, true))
        }
    }
}

fn describe(thrown: &rquickjs::Value) -> Thrown {
    let ctx = thrown.ctx();
    let field = |name| thrown.as_object()?.get::<_, Option<String>>(name).ok()?;
    let message = match (field("name"), field("message")) {
        (Some(name), Some(message)) if name == "StepError" => message,
        (Some(name), Some(message)) => {
            format!(
                "{name}: {message}{}",
                advice(&name, &message).unwrap_or_default()
            )
        }
        // QuickJS throws this when it lacks the memory even for an error.
        _ if thrown.is_null() => "The script ran out of memory, or threw null.".to_owned(),
        _ => {
            let json = ctx.json_stringify(thrown.clone()).ok().flatten();
            let json = json.and_then(|json| json.to_string().ok());
            format!(
                "The script threw {}",
                json.unwrap_or_else(|| thrown.type_name().to_owned())
            )
        }
    };
    let line = field("stack").as_deref().and_then(line_in);
    // Reading a hostile error can itself throw.
    ctx.catch();
    Thrown {
        message: format!("{message:.MESSAGE_CHARS$}"),
        line,
    }
}

/// What to write instead, for the mistakes of somebody who knows other tools.
fn advice(name: &str, message: &str) -> Option<String> {
    if name != "ReferenceError" {
        return None;
    }
    if let Some(shadowed) = message.strip_suffix(" is not initialized")
        && VERBS.iter().any(|verb| verb.function() == shadowed)
    {
        return Some(format!(
            ". Give your variable another name than the function {shadowed}."
        ));
    }
    let unknown = message.strip_suffix(" is not defined");
    if let Some(verb) = unknown.and_then(Verb::meant_by) {
        return Some(format!(
            ". The script runs outside the page. Write {}",
            verb.in_script
        ));
    }
    let functions = Vec::from_iter(VERBS.iter().map(|verb| verb.in_script)).join(", ");
    Some(format!(
        "{} There is no Playwright `page` here, and no module. Call these directly: {functions}, \
         call(tool, args), print(value).",
        if unknown.is_some() { "." } else { "" }
    ))
}

/// The innermost line of the script in a stack trace.
fn line_in(stack: &str) -> Option<usize> {
    stack.lines().find_map(|frame| {
        let place = frame.trim_end_matches(')').rsplit([' ', '(']).next()?;
        let place = place.strip_prefix(FILE)?.strip_prefix(':')?;
        place.split(':').next()?.parse().ok()
    })
}

#[cfg(test)]
mod tests;
