//! The task that takes turns on a stock host. [`TurnTaker`] decides, and this does the locking and
//! the I/O. It is a task of its own because a turn can outlast the link.

use std::io;
use std::time::Instant;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::open::{HostStream, open};
use super::turn_file::Held;
use super::turn_taker::{Action, MARK_LIFE, TurnTaker};
use crate::config::off_thread;
use crate::link::{Command, Event, RouteNo, maybe, sleep_until};
use crate::net::Received;
use crate::net::socket::Address;
use crate::wire::{Answer, Object, Reply, framing};

/// An event for the router, or why the route must go down.
type News = Result<Event, String>;

/// The link's handle on the task.
pub(super) struct Turns {
    no: RouteNo,
    commands: Option<mpsc::UnboundedSender<Command>>,
    task: Option<(JoinHandle<()>, mpsc::UnboundedReceiver<News>)>,
}

impl Turns {
    pub(super) fn new(no: RouteNo) -> Self {
        Self {
            no,
            commands: None,
            task: None,
        }
    }

    /// Starts the task, unless it has been started before.
    pub(super) fn start(&mut self, address: &Address) {
        if self.task.is_none() {
            let (commands, orders) = mpsc::unbounded_channel();
            let (news, receiver) = mpsc::unbounded_channel();
            let driver = Driver {
                taker: TurnTaker::new(self.no),
                address: address.clone(),
                news,
                stream: None,
                locking: None,
                held: None,
            };
            self.commands = Some(commands);
            self.task = Some((tokio::spawn(driver.run(orders)), receiver));
        }
    }

    /// Lets the task end, after any turn that it is in.
    pub(super) fn stop(&mut self) {
        self.commands = None;
    }

    /// Hands back a command that is not for the present route's turns.
    pub(super) fn handle(&self, command: Command) -> Result<(), Command> {
        match (&command, &self.commands) {
            (
                Command::Send(no, _) | Command::Prepare(no) | Command::Release(no),
                Some(commands),
            ) if *no == self.no => commands.send(command).map_err(|unsent| unsent.0),
            _ => Err(command),
        }
    }

    /// Cancel-safe.
    pub(super) async fn next(&mut self) -> News {
        match self.receive().await {
            Some(news) => news,
            None => std::future::pending().await,
        }
    }

    /// What the task still has to say, once it is asked to end.
    pub(super) async fn rest(&mut self) -> News {
        self.stop();
        self.receive().await.unwrap_or(Err(String::new()))
    }

    async fn receive(&mut self) -> Option<News> {
        self.task.as_mut()?.1.recv().await
    }

    /// Sits out the turn, if turns are still needed and this relay is in one.
    pub(super) async fn finish(mut self) {
        if let (Some(commands), Some((task, _))) = (self.commands.take(), &mut self.task) {
            drop(commands);
            let _ = tokio::time::timeout(MARK_LIFE, task).await;
        }
    }
}

struct Driver {
    taker: TurnTaker,
    address: Address,
    news: mpsc::UnboundedSender<News>,
    /// The last connection that was opened under the lock.
    stream: Option<HostStream>,
    locking: Option<BoxFuture<'static, io::Result<Held>>>,
    held: Option<Held>,
}

impl Driver {
    async fn run(mut self, orders: mpsc::UnboundedReceiver<Command>) {
        if let Err(error) = self.take_turns(orders).await {
            let _ = self.news.send(Err(format!("a turn on it failed: {error}")));
        }
    }

    async fn take_turns(&mut self, mut orders: mpsc::UnboundedReceiver<Command>) -> io::Result<()> {
        let mut is_ending = false;
        loop {
            while let Some(action) = self.taker.poll() {
                self.act(action).await?;
            }
            if is_ending && !self.taker.is_calling() {
                return Ok(());
            }
            let received = async {
                match &mut self.stream {
                    Some(stream) => stream.next().await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                biased;
                order = orders.recv(), if !is_ending => match order {
                    Some(command) => self.taker.handle_command(command),
                    None => is_ending = true,
                },
                received = received => self.receive(received)?,
                held = maybe(&mut self.locking) => {
                    let record = &self.held.insert(held?).record;
                    let owed_for = record.owed_since.map(|since| since.elapsed().unwrap_or_default());
                    self.taker.handle_locked(record.turns, owed_for, Instant::now());
                }
                () = sleep_until(self.taker.deadline()) => self.taker.handle_timeout(Instant::now()),
            }
        }
    }

    fn receive(&mut self, received: Received) -> io::Result<()> {
        match received {
            Received::Frame(frame) => self
                .taker
                .handle_frame(&Object::parse(&frame).unwrap_or_default()),
            Received::Oversize { len, head } => {
                let answer = Answer::Reply(Reply::too_large(len));
                self.taker.handle_reply(framing::leading_id(&head), answer);
            }
            Received::Partial => {}
            Received::Closed { why, .. } => return Err(io::Error::other(why)),
        }
        Ok(())
    }

    async fn write_turn_file(&mut self, write: fn(&mut Held) -> io::Result<()>) -> io::Result<()> {
        if let Some(mut held) = self.held.take() {
            self.held = Some(off_thread(move || write(&mut held).map(|()| held)).await??);
        }
        Ok(())
    }

    async fn act(&mut self, action: Action) -> io::Result<()> {
        match action {
            Action::Lock => self.locking = Some(Held::acquire(&self.address).boxed()),
            Action::Unlock => self.held = None,
            Action::Mark => self.write_turn_file(Held::mark).await?,
            Action::ClearMark => self.write_turn_file(Held::clear).await?,
            Action::Connect => self.stream = Some(open(&self.address).await?.0),
            Action::Write(frame) => {
                if let Some(stream) = &mut self.stream {
                    stream.send(frame);
                }
            }
            Action::Report(event) => drop(self.news.send(Ok(event))),
        }
        Ok(())
    }
}
